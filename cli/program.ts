import { Command, CommanderError } from 'commander';
import { readdirSync } from 'node:fs';
import { NotSubmitted, PACKAGE_VERSION } from '../api/call.js';
import { isInputError, unknownName } from '../model/errors.js';
import { speakOfFlags } from '../model/option-names.js';
import { note } from './screen.js';
import { EXIT, openTerminal, wasInterrupted } from './terminal.js';

/** Each file in `commands/` is named after a command, and has that `Command` as its default export. */
const COMMAND_NAMES = readdirSync(new URL('commands', import.meta.url)).flatMap(
  (file) => /^([\w-]+)\.[jt]s$/.exec(file)?.[1] ?? [],
);

async function main(args: string[]): Promise<void> {
  speakOfFlags();
  const program = new Command('dryjoint')
    .description('Rocking blocks and dry-joint masonry on Bullet and Rapier, beside theory and the laboratory')
    .version(PACKAGE_VERSION)
    .showHelpAfterError('Add --help to see the usage.')
    .exitOverride();
  const [first = 'help'] = args;
  const isGeneral = first === 'help' || first.startsWith('-');
  if (!isGeneral && !COMMAND_NAMES.includes(first)) throw unknownName('dryjoint', 'command', first, COMMAND_NAMES);
  for (const name of isGeneral ? COMMAND_NAMES : [first]) {
    const command: Command = (await import(`./commands/${name}.js`)).default;
    program.addCommand(command.showHelpAfterError('Add --help to see the usage.').exitOverride());
  }
  await program.parseAsync(args.length > 0 ? args : ['--help'], { from: 'user' });
}

function exitStatusOf(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.done : EXIT.badInput;
  if (wasInterrupted()) return EXIT.interrupted;
  if (error instanceof NotSubmitted) return showScripts(error);
  if (isInputError(error)) {
    note(`error: ${error.message}`);
    return EXIT.badInput;
  }
  // Left to Node, a fault inside an engine would print the engine's whole source line, of some megabytes.
  console.error(`dryjoint failed, through no fault of the input: ${error instanceof Error ? error.stack : error}`);
  return EXIT.failed;
}

function showScripts({ scripts, runs, message, commands: lines }: NotSubmitted): number {
  const commands = lines.map((line) => `  ${line}`);
  const terminal = openTerminal(process.argv.includes('--json'));
  void terminal.printJson({ submitted: false, runs, scripts });
  terminal.print(
    [`${message} Submit them with:`, ...commands, 'When they have ended, give this command again.'].join('\n'),
  );
  return EXIT.done;
}

// A reader such as `head` may close the pipe early, or a log's disk may fill. The files are still worth finishing.
process.stderr.on('error', () => {});
process.stdout.on('error', () => {});
process.stdout.once('error', ({ code }: NodeJS.ErrnoException) => {
  if (code === 'EPIPE') return;
  const cause = code === 'ENOSPC' ? 'the disk is full' : code;
  note(`error: standard output cannot be written: ${cause}. Free some space, or send it elsewhere.`);
  process.exitCode = EXIT.badInput;
});

/** Runs the command with the words after its name, and sets the exit status. */
export const runProgram = (args: string[]): Promise<void> =>
  main(args).catch((error) => {
    process.exitCode = exitStatusOf(error);
  });
