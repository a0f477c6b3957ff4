// `npm start`: sets up, then runs the command, whose default is the web app.
import './set-up.js';
import { runBundle } from '../bin/run-bundle.cjs';

// npm passes a signal to the shell that it runs scripts in, and some shells die without passing it on.
const shell = process.ppid;
setInterval(() => process.ppid === shell || process.emit('SIGTERM'), 500).unref();

runBundle('cli');
