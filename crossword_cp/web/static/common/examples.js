// One puzzle for each tab. Both grids came from `crossword-cp generate`.

export const DIAGRAMLESS_EXAMPLE = {
  clues:
    "Across: 1 5 9 14 15 16 17 18 20 22 23 24 26 27 28 30 32 33 35 36 38 41 42 45 47 48 49 50 " +
    "52 54 56 58 60 62 63 64 65 66 67\n\n" +
    "Down: 1 2 3 4 5 6 7 8 9 10 11 12 13 19 21 23 25 29 31 34 36 37 38 39 40 42 43 44 46 51 53 " +
    "55 57 59 61",
  height: "15",
  width: "15",
  symmetry: "rotational",
  style: "american",
  allow_blank_edges: false,
};

export const FILL_EXAMPLE = [
  "...#......#....",
  "...#......#....",
  "...#BLACKSQUARE",
  "....#....#.....",
  "##....##....###",
  ".....#.........",
  ".....#....#....",
  "...#.......#...",
  "....#....#.....",
  ".........#.....",
  "###....##....##",
  ".....#....#....",
  "THEMEANSWER#...",
  "....#......#...",
  "....#......#...",
];
