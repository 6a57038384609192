/**
 * Makes one call of `act` serve everyone who asked while the last was running. Each is served by a call that began
 * after they asked, and calls never overlap.
 */
export function batched<Item, Answer>(act: (items: Item[]) => Promise<Answer>): (item: Item) => Promise<Answer> {
  let last: Promise<unknown> = Promise.resolve();
  let next: { items: Item[]; answer: Promise<Answer> } | undefined;
  return (item) => {
    if (!next) {
      const items: Item[] = [];
      const answer = last.then(() => {
        next = undefined;
        return act(items);
      });
      last = answer.catch(() => {});
      next = { items, answer };
    }
    next.items.push(item);
    return next.answer;
  };
}
