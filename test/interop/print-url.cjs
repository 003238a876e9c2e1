// A preload for a server that takes port 0 but does not say which port it got. It silences its chatter.
const { Server } = require('node:net');

const listen = Reflect.get(Server.prototype, 'listen');
const print = console.log;
console.log = console.error = () => {};
Server.prototype.listen = function (...args) {
  this.once('listening', () => print(`http://127.0.0.1:${this.address().port}`));
  return listen.apply(this, args);
};
