// A boardgame.io game of the size of the benchmark's melee: 12 figures, and a move that rolls 3d6
// and changes two of them. Undo is off and turns never end, since both would slow it down.
const { ActivePlayers } = require("boardgame.io/core");

const FIGURES = 12;

function figure(number) {
  return {
    id: `figure-${number}`,
    side: number % 2 ? "blue" : "red",
    at: [number, number % 2],
    facing: "n",
    posture: "standing",
    st: 12,
    dx: 12,
    wounds: 0,
    attacks: 0,
    ready: ["broadsword"],
  };
}

function attack({ G, random }, by, on) {
  const total = random.D6(3).reduce((sum, face) => sum + face);
  G.figures[by].attacks += 1;
  G.figures[on].wounds += total <= G.figures[by].dx ? 2 : 1;
}

module.exports = {
  name: "melee",
  disableUndo: true,
  setup: () => ({ figures: Array.from({ length: FIGURES }, (_, number) => figure(number)) }),
  turn: { activePlayers: ActivePlayers.ALL },
  moves: { attack },
};
