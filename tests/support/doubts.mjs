// A copy in a loop, whose share of the made-up calls falls as the reads beside it grow in number.
const copyBesideReads = (count) => `export function rank(rows) {
  let sum = 0;
  for (const row of rows) {
    if (row.isMarked) sum += Object.assign({}, { id: row.id, seen: true }).id;
    for (const cell of row.cells) sum += 0 ${Array(count).fill('+ cell.size').join('\n')};
  }
  return sum;
}`;

/** The share from which it is a warning. */
export const BAR = 0.02;
export const [OVER_ITS_BAR, AT_ITS_BAR] = [75, 88].map(copyBesideReads);
/** Far over the bar, though a sample may see too little of it. */
export const CLEAR_BUT_OPTIONAL = copyBesideReads(16);
/** Every sample warns of this one by itself. */
export const CLEAR = CLEAR_BUT_OPTIONAL.replace('if (row.isMarked) ', '');
