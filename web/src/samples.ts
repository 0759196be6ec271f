/** What the gallery adds to the catalogue: inputs to start from, and a title in Chinese. */

import type { Work } from "./work/work";

export interface Sample extends Partial<Work> {
  chinese: string;
}

export const SAMPLES: Record<string, Sample> = {
  divisor: {
    chinese: "除数博弈 (LeetCode 1025)",
    position: { n: "10" },
    ranges: { n: "1..200" },
    claim: "n % 4 == 0",
    tab: "formula",
  },
  pick: {
    chinese: "我能赢吗 (LeetCode 464)",
    position: { top: "10", total: "12" },
    ranges: { top: "1..14", total: "1..105" },
  },
  nim: { chinese: "尼姆游戏", position: { n: "7" }, claim: "n > 0" },
  kayles: { chinese: "开勒斯游戏", position: { n: "12" }, ranges: { n: "0..150" } },
  dawson: { chinese: "道森象棋", position: { n: "10" }, ranges: { n: "0..200" } },
  grundy: { chinese: "格兰迪游戏", position: { n: "13" }, ranges: { n: "0..400" } },
  wythoff: {
    chinese: "威佐夫博弈",
    position: { x: "7", y: "9" },
    ranges: { x: "0..40", y: "0..64" },
  },
  euclid: {
    chinese: "欧几里得游戏",
    position: { a: "25", b: "7" },
    ranges: { a: "1..40", b: "1..64" },
  },
  "fibonacci-nim": {
    chinese: "斐波那契博弈",
    position: { n: "20" },
    ranges: { n: "1..150" },
    claim: "not is_fib(n)",
  },
  "subtract-a-square": {
    chinese: "减平方数 (LeetCode 1510)",
    position: { n: "29" },
    ranges: { n: "0..400" },
  },
  chomp: { chinese: "巧克力游戏 Chomp", position: { rows: "5,5,5" } },
  "juniper-green": { chinese: "因数倍数接龙", position: { n: "20" }, ranges: { n: "1..24" } },
  "thirty-one": { chinese: "杜德尼三十一点" },
  "either-end": { chinese: "两端取数", position: { a: "4,5,1,3" } },
  domineering: { chinese: "横竖骨牌", position: { b: "4x4" } },
  cram: { chinese: "骨牌填格", position: { b: "4x5" } },
  clobber: { chinese: "吃子棋 Clobber", position: { b: "XOXO|OXOX|XOXO" } },
  amazons: { chinese: "亚马逊棋", position: { b: "X..|...|..O" } },
  nogo: { chinese: "不围棋", position: { b: "3x3" } },
  "toppling-dominoes": { chinese: "推倒骨牌", position: { s: "XOOXX" } },
  "toads-and-frogs": { chinese: "蟾蜍与青蛙", position: { s: "TT..FF" } },
  "node-kayles": { chinese: "图上的开勒斯游戏", position: { g: "grid:3x3" } },
  col: { chinese: "染色游戏 Col", position: { g: "path:5" } },
  snort: { chinese: "染色游戏 Snort", position: { g: "path:5" } },
  hackenbush: { chinese: "删边游戏", position: { ends: "[[0,1],[1,2],[1,3]]", s: "XOX" } },
  "tic-tac-toe": { chinese: "井字棋" },
  "connect-four": { chinese: "四子棋", position: { b: "4x5" } },
  breakthrough: { chinese: "突破棋", position: { b: "XXX|...|...|OOO" } },
  hex: { chinese: "六贯棋", position: { b: "3x3" } },
  othello: { chinese: "黑白棋", position: { b: "....|.OX.|.XO.|...." } },
  kalah: { chinese: "播棋 Kalah", position: { n: "3", seeds: "2" } },
  "dots-and-boxes": { chinese: "点格棋", position: { rows: "2", columns: "2" } },
  "take-three": {
    chinese: "每次取一至三个 (LeetCode 292)",
    position: { n: "10" },
    claim: "n % 4 != 0",
  },
  flip: { chinese: "翻转游戏 II (LeetCode 294)", position: { s: "++++-+++" } },
  "predict-the-winner": { chinese: "预测赢家 (LeetCode 486)", position: { a: "1,5,233,7" } },
  "stone-game": { chinese: "石子游戏 (LeetCode 877)", position: { a: "5,3,4,5" } },
  "cat-and-mouse": { chinese: "猫和老鼠 (LeetCode 913)", position: { g: "[[1,3],[0],[3],[0,2]]" } },
  "stone-game-3": { chinese: "石子游戏 III (LeetCode 1406)", position: { a: "1,2,3,-9" } },
  "stone-game-7": { chinese: "石子游戏 VII (LeetCode 1690)", position: { a: "5,3,1,4,2" } },
  "nim-heaps": {
    chinese: "多堆尼姆 (LeetCode 1908)",
    position: { a: "3,4,5" },
    claim: "xor(a) != 0",
  },
  "colored-pieces": { chinese: "删除颜色片段 (LeetCode 2038)", position: { s: "AAABABB" } },
  coins: { chinese: "硬币游戏 (LeetCode 3222)", position: { x: "3", y: "14" } },
};

export const NEW_GAME: Partial<Work> = {
  rules:
    "# Take 2, 3 or 5 stones. Whoever can't move loses.\nstate n in 0..\nmove n -= x for x in [2, 3, 5]\n",
  position: { n: "100" },
};
