// Usage: node server.js [FOLDER]. With a folder it saves to FlatFile. It prints its port when ready.
const { FlatFile, Server } = require("boardgame.io/server");
const game = require("./game");

const dir = process.argv[2];
const server = Server({ games: [game], origins: false, db: dir && new FlatFile({ dir }) });

// `port` goes to Node's listen() as it is, which is the only way to keep the server on loopback.
server.run({ port: { host: "127.0.0.1", port: 0 } }).then(({ appServer }) => {
  // FlatFile's sweep for expired keys crashes when it meets a file that is half written.
  if (dir) server.db.games.defaultInstance.stopExpiredKeysInterval();
  console.log(appServer.address().port);
});
