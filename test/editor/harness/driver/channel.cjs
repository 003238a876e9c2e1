const { createInterface } = require('node:readline');

/** Calls in both directions over one socket. Returns the function that calls the other side's handlers. */
exports.openChannel = function openChannel(socket, handlers) {
  const waiting = new Map();
  let lastId = 0;
  const send = (message) => socket.write(`${JSON.stringify(message)}\n`);
  socket.setNoDelay().on('close', () => {
    for (const { reject } of waiting.values()) reject(new Error('The other side went away.'));
  });
  createInterface({ input: socket })
    .on('error', () => socket.destroy())
    .on('line', async (line) => {
      const { id, method, args, value, error } = JSON.parse(line);
      if (method) {
        try {
          send({ id, value: await handlers[method](...args) });
        } catch (thrown) {
          send({ id, error: String(thrown?.message ?? thrown) });
        }
      } else {
        const { resolve, reject } = waiting.get(id);
        waiting.delete(id);
        if (error === undefined) resolve(value);
        else reject(new Error(error));
      }
    });
  return (method, ...args) =>
    new Promise((resolve, reject) => {
      waiting.set(++lastId, { resolve, reject });
      send({ id: lastId, method, args });
    });
};
