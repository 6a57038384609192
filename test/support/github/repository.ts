/** What GitHub knows of one repository, whose git is a world's bare origin, and what people do to it. */
export class Repository {
  issues = [];
  pulls = [];
  requests = [];
  writers = ["maintainer"];
  settings = {
    permissions: { admin: false, pull: true, push: true },
    allow_auto_merge: true,
    allow_squash_merge: true,
  };
  log = "";
  /** Gives [status, body, headers] for a request that is to fail. */
  trouble = (_request) => undefined;
  /** Gives a commit's check runs and statuses. */
  ci = (_commit) => ({});
  /** Gives a pull request's `mergeable_state`. */
  rules = (_pull) => "clean";
  /** Says whether the merge queue "drops" or "merges" a pull request, where there is one. */
  queue = (_pull) => undefined;
  #world;
  #clock = Date.UTC(2027, 0, 1);
  #numbers = 0;

  constructor(world) {
    this.#world = world;
  }

  git = (command) => this.#world.sh(`git ${command}`, this.#world.target);
  tipOf = (branch) => this.git(`for-each-ref --format='%(objectname)' refs/heads/${branch}`);
  issue = (number) => this.issues.find((issue) => issue.number === Number(number));
  pull = (number) => this.pulls.find((pull) => pull.number === Number(number));
  pullOf = (issue) => this.pulls.findLast(({ branch, fork }) => branch === `abcd/${issue}` && !fork);
  headOf = (pull) => pull.closedAt ?? this.tipOf(pull.fork ? "main" : pull.branch);

  file({ labeller = "maintainer", ...fields } = {}) {
    const number = ++this.#numbers;
    const lists = { labels: [], assignees: [], comments: [], events: [], edits: [], blockers: [] };
    const issue = { number, state: "open", title: `Task ${number}`, body: "Write the file.", ...lists, ...fields };
    this.issues.push(issue);
    this.label(issue, "abcd", labeller);
    return issue;
  }

  touch(issue) {
    this.#clock += 1000;
    issue.updatedAt = new Date(this.#clock).toISOString().replace(".000", "");
    return issue.updatedAt;
  }
  record(issue, __typename, login, name) {
    issue.events.push({ __typename, createdAt: this.touch(issue), actor: user(login), label: { name } });
  }
  label(issue, name, login = "maintainer") {
    issue.labels.push(name);
    this.record(issue, "LabeledEvent", login, name);
  }
  unlabel(issue, name) {
    issue.labels = issue.labels.filter((label) => label !== name);
    this.record(issue, "UnlabeledEvent", "maintainer", name);
  }
  edit(issue, login, body) {
    issue.body = body;
    issue.edits.unshift({ editedAt: this.touch(issue), editor: user(login) });
  }

  openPull(fields) {
    const pull = { number: ++this.#numbers, state: "open", body: "", looks: 0, enqueued: 0, ...fields };
    this.pulls.push(pull);
    return pull;
  }
  close(pull) {
    Object.assign(pull, { state: "closed", closedAt: this.headOf(pull) });
  }
  /** Undefined where it conflicts. */
  mergedTree(pull) {
    try {
      return this.git(`merge-tree --write-tree main ${this.headOf(pull)}`);
    } catch {
      return undefined;
    }
  }
  merge(pull, method, message = "Merged on GitHub") {
    const head = this.headOf(pull);
    this.#world.write("../message", method === "rebase" ? this.git(`log -1 --format=%B ${head}`) : message);
    const parents = method === "merge" ? `-p main -p ${head}` : "-p main";
    pull.mergedAs = this.git(`commit-tree ${this.mergedTree(pull)} ${parents} -F ../message`);
    this.git(`update-ref refs/heads/main ${pull.mergedAs}`);
    this.close(pull);
    const closes = this.issue(pull.body.match(/^Closes #(\d+)/m)?.[1]);
    if (closes) closes.state = "closed";
  }
}

const user = (login) => ({ __typename: "User", login });
