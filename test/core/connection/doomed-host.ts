// Connects twice to the given launch, says so, and waits to be killed.
import { connect } from '../../../src/core/connection/connect';
import { Watchdog } from '../../../src/core/connection/stdio/watchdog';

const ignore = () => {};
const options = {
  launch: JSON.parse(process.argv[2]),
  clientVersion: '0',
  timeoutMs: () => 30_000,
  handlers: {},
  events: { listChanged: ignore, resourceUpdated: ignore, log: ignore, traffic: ignore, lost: ignore },
  signal: new AbortController().signal,
  watchdog: new Watchdog(),
};
Promise.all([connect(options), connect(options)]).then(() => console.log('connected'));
