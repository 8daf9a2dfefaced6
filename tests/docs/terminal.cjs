// Loaded before the command, which then draws its progress as soon as it would on a terminal.
process.stderr.isTTY = true;
