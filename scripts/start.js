// `npm start`: sets up, then runs the command, whose default is the web app.
await import('./set-up.js');

// npm passes a signal to the shell that it runs scripts in, and some shells die without passing it on.
const shell = process.ppid;
setInterval(() => process.ppid === shell || process.emit('SIGTERM'), 500).unref();

const { runBundle } = await import('../bin/run-bundle.cjs');
runBundle();
