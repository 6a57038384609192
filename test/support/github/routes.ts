const REPO = "/repos/{owner}/{repo}";
const API = "https://github.example/api/v3/repos/acme/app";
const NOT_FOUND = [404, { message: "Not Found" }];

/** Each gives [status, the fields that matter, headers]. */
export function routes(github) {
  const issueOf = (issue) => ({
    ...{ number: issue.number, node_id: `I_${issue.number}`, repository_url: API, state: issue.state },
    ...{ title: issue.title, body: issue.body, updated_at: issue.updatedAt, comments: issue.comments.length },
    labels: issue.labels.map((name) => ({ name })),
    assignees: issue.assignees.map((login) => ({ login })),
    pull_request: issue.isPull ? {} : undefined,
    issue_dependencies_summary: { blocked_by: issue.blockers.filter(({ state }) => state === "open").length },
  });
  const listed = (pull) => ({
    ...{ number: pull.number, node_id: `PR_${pull.number}`, state: pull.state, body: pull.body },
    html_url: `https://github.example/acme/app/pull/${pull.number}`,
    ...{ merged_at: pull.mergedAs && "2027-01-01T00:00:00Z", merge_commit_sha: pull.mergedAs },
    auto_merge: pull.autoMerge && {},
    head: { ref: pull.branch, sha: github.headOf(pull), repo: { id: pull.fork ? 2 : 1 } },
    base: { ref: "main", sha: github.tipOf("main"), repo: { id: 1 } },
  });
  const whole = (pull) => {
    const mergeable = pull.looks++ < 2 || pull.state !== "open" ? null : !!github.mergedTree(pull);
    const state = mergeable === null ? "unknown" : mergeable ? github.rules(pull) : "dirty";
    return { ...listed(pull), mergeable, mergeable_state: state };
  };
  const onIssue = (handle) => (request) => {
    const issue = github.issue(request.issue_number);
    return issue ? handle(issue, request) : NOT_FOUND;
  };
  return {
    "GET /user": () => [200, { login: "maintainer" }],
    [`GET ${REPO}`]: () => [
      200,
      { full_name: "acme/app", url: API, owner: { login: "acme" }, has_issues: true, ...github.settings },
    ],
    [`GET ${REPO}/collaborators/{username}/permission`]: ({ username }) => [
      200,
      { permission: github.writers.includes(username) ? "write" : "read" },
    ],
    [`GET ${REPO}/issues`]: ({ state, labels }) => [
      200,
      github.issues.filter((issue) => issue.state === state && issue.labels.includes(labels)).map(issueOf),
    ],
    [`GET ${REPO}/issues/{issue_number}`]: onIssue((issue) => [200, issueOf(issue)]),
    [`PATCH ${REPO}/issues/{issue_number}`]: onIssue((issue, { state }) => [
      200,
      issueOf(Object.assign(issue, { state })),
    ]),
    [`GET ${REPO}/issues/{issue_number}/dependencies/blocked_by`]: onIssue((issue) => [
      200,
      issue.blockers.map(issueOf),
    ]),
    [`GET ${REPO}/issues/{issue_number}/comments`]: onIssue((issue) => [200, issue.comments]),
    [`POST ${REPO}/issues/{issue_number}/comments`]: onIssue((issue, { body }) => {
      issue.comments.push({ user: { login: "maintainer" }, body });
      return [201, issue.comments.at(-1)];
    }),
    [`POST ${REPO}/issues/{issue_number}/labels`]: onIssue((issue, { labels }) => {
      for (const name of labels) github.label(issue, name);
      return [200, issueOf(issue).labels];
    }),
    [`DELETE ${REPO}/issues/{issue_number}/labels/{name}`]: onIssue((issue, { name }) => {
      if (!issue.labels.includes(name)) return NOT_FOUND;
      github.unlabel(issue, name);
      return [200, issueOf(issue).labels];
    }),
    [`GET ${REPO}/pulls`]: ({ state, head, direction }) => {
      const pulls = github.pulls.filter(
        (pull) => [pull.state, "all"].includes(state) && (!head || head === `${pull.fork ?? "acme"}:${pull.branch}`),
      );
      return [200, (direction === "asc" ? pulls : pulls.toReversed()).map(listed)];
    },
    [`POST ${REPO}/pulls`]: ({ head, title, body }) =>
      github.tipOf(head) && github.pullOf(head.replace("abcd/", ""))?.state !== "open"
        ? [201, whole(github.openPull({ branch: head, title, body }))]
        : [422, { message: "Validation Failed" }],
    [`GET ${REPO}/pulls/{pull_number}`]: ({ pull_number }) => [200, whole(github.pull(pull_number))],
    [`PATCH ${REPO}/pulls/{pull_number}`]: ({ pull_number, body }) => [
      200,
      whole(Object.assign(github.pull(pull_number), { body })),
    ],
    [`PUT ${REPO}/pulls/{pull_number}/merge`]: ({ pull_number, sha, merge_method, commit_title, commit_message }) => {
      const pull = github.pull(pull_number);
      if (sha !== github.headOf(pull)) return [409, { message: "Head branch was modified" }];
      if (github.rules(pull) !== "clean" || !github.mergedTree(pull)) return [405, { message: "Not mergeable" }];
      github.merge(pull, merge_method, `${commit_title}\n\n${commit_message}`);
      return [200, { merged: true, sha: pull.mergedAs }];
    },
    [`GET ${REPO}/commits/{ref}/check-runs`]: ({ ref }) => {
      const { runs = [] } = github.ci(ref);
      return [200, { total_count: runs.length, check_runs: runs }];
    },
    [`GET ${REPO}/commits/{ref}/statuses`]: ({ ref }) => [200, github.ci(ref).statuses ?? []],
    [`GET ${REPO}/actions/jobs/{job_id}/logs`]: () => [302, undefined, { location: "/log" }],
  };
}

export function graphqlRoot(github) {
  const node = (id) => {
    const [kind, number] = id.split("_");
    if (kind === "I") {
      const { title, body, edits, events } = github.issue(number);
      const userContentEdits = { totalCount: edits.length, nodes: edits };
      return { __typename: "Issue", title, body, userContentEdits, timelineItems: { nodes: events } };
    }
    const pull = github.pull(number);
    // One that the queue merges is seen in it once, and is merged by the next look.
    const isInMergeQueue = pull.enqueued > 0 && github.queue(pull) === "merges";
    if (isInMergeQueue) github.merge(pull, "rebase");
    const last = pull.enqueued ? "RemovedFromMergeQueueEvent" : "PullRequestCommit";
    const timelineItems = { nodes: [{ __typename: last, reason: "failed_checks" }] };
    return {
      __typename: "PullRequest",
      isMergeQueueEnabled: !!github.queue(pull),
      isInMergeQueue,
      timelineItems,
    };
  };
  const mutation =
    (change) =>
    ({ input }) => {
      change(github.pull(input.pullRequestId.replace("PR_", "")), input);
      return {};
    };
  return {
    node: ({ id }) => node(id),
    nodes: ({ ids }) => ids.map(node),
    enqueuePullRequest: mutation((pull) => pull.enqueued++),
    enablePullRequestAutoMerge: mutation((pull, input) => Object.assign(pull, { autoMerge: input })),
    disablePullRequestAutoMerge: mutation((pull) => Object.assign(pull, { autoMerge: undefined })),
  };
}
