/** HTML that is already safe to put in a page. */
export class Markup {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

type Part = string | number | false | Markup | Part[];

/** Every value is escaped unless it is itself markup, so other people's text stays text. */
export function html(literals: TemplateStringsArray, ...values: Part[]): Markup {
  return new Markup(String.raw({ raw: literals }, ...values.map(render)));
}

function render(part: Part): string {
  if (part instanceof Markup) return part.text;
  if (Array.isArray(part)) return part.map(render).join("");
  return part === false ? "" : `${part}`.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
