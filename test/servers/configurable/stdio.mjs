import { createInterface } from 'node:readline';
import { Peer } from './peer.mjs';

export function serve(world) {
  const framed = world.config().framing === 'headers';
  const send = (message) => {
    const json = JSON.stringify(message);
    process.stdout.write(framed ? `Content-Length: ${Buffer.byteLength(json)}\r\n\r\n${json}` : `${json}\n`);
  };
  const peer = new Peer(world, send);
  const receive = (text) => {
    const message = JSON.parse(text);
    world.record(message);
    peer.receive(message, { send, cut: () => process.exit(1) });
  };
  process.stdin.on('end', () => world.stubborn || process.exit());
  if (!framed) return void createInterface({ input: process.stdin }).on('line', receive);

  let buffer = Buffer.alloc(0);
  process.stdin.on('data', (chunk) => {
    buffer = Buffer.concat([buffer, chunk]);
    for (let header; (header = /^Content-Length: (\d+)\r\n\r\n/.exec(buffer.toString('latin1', 0, 64)));) {
      const end = header[0].length + Number(header[1]);
      if (buffer.length < end) return;
      receive(buffer.toString('utf8', header[0].length, end));
      buffer = buffer.subarray(end);
    }
  });
}
