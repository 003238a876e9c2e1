// A preload. Left alone, the suite listens on every interface and fetches the client's metadata URL.
const { Server, Socket } = require('node:net');

const isLoopback = (host) => ['localhost', '127.0.0.1', '::1'].includes(host);

// Giving `listen` a host would make it asynchronous, and the suite reads its port at once.
const { _listen2: bind } = Server.prototype;
if (!bind) throw new Error('This version of Node cannot be confined to loopback.');
Server.prototype._listen2 = function (address, port, family, ...rest) {
  const isPipe = port === -1;
  return isPipe || isLoopback(address)
    ? bind.call(this, address, port, family, ...rest)
    : bind.call(this, '127.0.0.1', port, 4, ...rest);
};

const connect = Reflect.get(Socket.prototype, 'connect');
Socket.prototype.connect = function (...args) {
  const [first, second] = args.flat();
  const host = (typeof first === 'object' ? first.host : typeof second === 'string' && second) || 'localhost';
  if (isLoopback(host)) return connect.apply(this, args);
  process.nextTick(() => this.destroy(new Error(`${host} is not on loopback.`)));
  return this;
};
