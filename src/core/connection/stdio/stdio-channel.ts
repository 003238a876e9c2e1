import type { JSONRPCMessage } from '@modelcontextprotocol/client';
import type { Disposable } from '../../base/emitter';
import { HostError, type Diagnosis } from '../../base/errors';
import { t } from '../../base/l10n';
import { oneLine } from '../../base/text';
import type { StdioLaunch } from '../../config/types';
import type { Channel, ChannelEvents } from '../channel';
import { MAX_MESSAGE_BYTES, messageTooLarge } from '../limits';
import type { ConnectOptions } from '../types';
import type { FrameReader } from './frames';
import { commandLine, launchFailure, launchProcess, type ServerProcess } from './launch';
import { messageReader } from './messages';
import { endProcessTree } from './process-tree';
import { StderrTail, tellingLine } from './stderr';
import { Watchdog } from './watchdog';

/** How long to wait for the rest once the process has exited or its output has closed. The one may not bring the other. */
const SETTLE_MS = { afterExit: 100, afterOutput: 1000 };

export async function openStdio(
  launch: StdioLaunch,
  options: ConnectOptions,
  events: ChannelEvents,
  signal: AbortSignal,
): Promise<Channel> {
  const child = await launchProcess(launch, signal);
  const stderr = new StderrTail(child.stderr, (line) => options.events.log('stderr', line));
  return new StdioChannel(child, launch, stderr, options.watchdog ?? new Watchdog(), events);
}

class StdioChannel implements Channel {
  readonly hasPerRequestStream = false;
  private readonly reader: FrameReader;
  private readonly guard: Disposable;
  private spoke = false;
  private lastNoise?: string;
  private sawLengthHeader = false;

  constructor(
    private readonly child: ServerProcess,
    private readonly launch: StdioLaunch,
    private readonly stderr: StderrTail,
    private readonly watchdog: Watchdog,
    private readonly events: ChannelEvents,
  ) {
    this.guard = watchdog.guard(child.pid);
    this.reader = messageReader(launch.framing, {
      ...events,
      message: (value) => {
        this.spoke = true;
        events.message(value);
      },
      noise: (text) => {
        this.sawLengthHeader ||= launch.framing === 'lines' && /^content-length: *\d+$/i.test(text);
        this.lastNoise = text;
        events.noise(text);
      },
    });
    const settleIn = (delay: number) => (): void => {
      // The extra turn reads any output that came while a busy event loop let the timer run out.
      setTimeout(() => setImmediate(() => this.ended()), delay).unref();
    };
    // A write to a server that has gone fails, and its exit says why.
    child.stdin.on('error', () => {});
    child.stdout.on('data', (chunk: Buffer) => this.read(chunk)).on('error', () => {});
    child.stdout.on('end', settleIn(SETTLE_MS.afterOutput));
    child.on('exit', settleIn(SETTLE_MS.afterExit)).on('close', () => this.ended());
    // On Windows a missing command is only known once the shell has run.
    child.on('error', (error) => events.ended(launchFailure(error, launch)));
  }

  async send(message: JSONRPCMessage): Promise<void> {
    const json = JSON.stringify(message);
    this.child.stdin.write(
      this.launch.framing === 'lines' ? `${json}\n` : `Content-Length: ${Buffer.byteLength(json)}\r\n\r\n${json}`,
    );
  }

  diagnosis(): Diagnosis {
    return { target: commandLine(this.launch), stderr: this.stderr.lines() };
  }

  async close(): Promise<void> {
    await endProcessTree(this.child, this.child.pid, this.watchdog);
    this.guard.dispose();
    for (const stream of this.child.stdio) stream?.destroy();
  }

  private read(chunk: Buffer): void {
    this.reader.push(chunk);
    if (this.reader.pendingBytes > 4 * MAX_MESSAGE_BYTES) {
      this.child.stdout.destroy();
      this.events.ended(new HostError('limit', messageTooLarge().message, this.diagnosis()));
    } else if (this.sawLengthHeader && !this.spoke && this.reader.pendingBytes > 0 && chunk.includes('jsonrpc')) {
      this.fail(t('The server frames its messages with Content-Length headers.'), {
        nextStep: t('Set "framing": "headers" in its settings.'),
      });
    }
  }

  private ended(): void {
    this.reader.flush();
    const { exitCode, signalCode } = this.child;
    const exit = exitCode ?? signalCode ?? undefined;
    const nextStep = t("Check the server's log, and its command and environment in the settings.");
    if (exit === undefined) return this.fail(t('The server closed its output.'), { nextStep });
    if (signalCode) return this.fail(t('The server was ended by {0}.', signalCode), { nextStep, exit });
    const line = tellingLine(this.stderr.lines()) ?? (this.spoke ? undefined : this.lastNoise);
    const message = line
      ? t('The server exited with code {0}: {1}', exit, oneLine(line, 1000))
      : t('The server exited with code {0}.', exit);
    this.fail(message, { nextStep, exit });
  }

  private fail(message: string, diagnosis: Diagnosis): void {
    this.events.ended(new HostError('unavailable', message, { ...this.diagnosis(), ...diagnosis }));
  }
}
