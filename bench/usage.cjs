// Preloaded into a measured process, which then says on file descriptor 3 what it used.
process.on('exit', () => require('node:fs').writeSync(3, JSON.stringify(process.resourceUsage())));
