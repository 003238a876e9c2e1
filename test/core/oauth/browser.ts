import { listenOnLoopback } from '../../../src/core/connection/oauth/loopback-callback';

/** A user who agrees at once: it follows the authorisation server's redirect to the real callback. */
export function followingBrowser() {
  const opened = [];
  return {
    opened,
    listen: listenOnLoopback,
    async open(url) {
      opened.push(url);
      await (await fetch(url)).text();
    },
  };
}
