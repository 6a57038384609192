/** A sentence that offers the nearest of `choices`, or all of them where none is near. */
export function didYouMean(typed: string, choices: readonly string[]): string {
  const plain = (word: string): string => word.slice(0, 60).toLowerCase().replace(/[-_ ]/g, "");
  const [nearest] = choices
    .map((choice) => ({ choice, edits: editDistance(plain(typed), plain(choice)) }))
    .sort((a, b) => a.edits - b.edits);
  return nearest && nearest.edits <= 2 ? `Did you mean "${nearest.choice}"?` : `Use one of: ${choices.join(", ")}.`;
}

function editDistance(from: string, to: string): number {
  let above = Array.from({ length: to.length + 1 }, (_, column) => column);
  for (let line = 0; line < from.length; line++) {
    let left = line + 1;
    above = above.map((up, column, row) => {
      const diagonal = (row[column - 1] ?? Infinity) + (from[line] === to[column - 1] ? 0 : 1);
      left = Math.min(up + 1, left + 1, diagonal);
      return left;
    });
  }
  return above[to.length] ?? 0;
}
