// Usage: node reducer.js MOVES. It prints how many moves a second the reducer runs, once warm.
const assert = require("node:assert");
const { CreateGameReducer, InitializeGame, ProcessGameConfig } = require("boardgame.io/internal");

const game = ProcessGameConfig(require("./game"));
const reducer = CreateGameReducer({ game });

function secondsFor(moves) {
  let state = InitializeGame({ game, numPlayers: 2 });
  const { length } = state.G.figures;
  const started = performance.now();
  for (let number = 0; number < moves; number++) {
    const args = [number % length, (number + 1) % length];
    const payload = { type: "attack", args, playerID: String(number % 2) };
    state = reducer(state, { type: "MAKE_MOVE", payload });
  }
  const seconds = (performance.now() - started) / 1000;
  const attacks = state.G.figures.reduce((sum, figure) => sum + figure.attacks, 0);
  assert.equal(attacks, moves);
  return seconds;
}

const moves = Number(process.argv[2]);
secondsFor(moves);
console.log(moves / secondsFor(moves));
