import { createRoot } from 'react-dom/client';
import { Transport } from '../../client/transport.ts';
import { WebApp } from '../../ui/shell/web-app.tsx';

const root = document.getElementById('app');
if (root) createRoot(root).render(<WebApp transport={new Transport(document.baseURI)} />);
