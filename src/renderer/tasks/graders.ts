const CHECKER = `import json

EXPECTED = {"total": 42}


def is_right(key):
    # A checker that crashes leaves the rollout ungraded, so bad output must score 0.
    try:
        with open("/workspace/output/answer.json", encoding="utf-8-sig") as file:
            return json.load(file)[key] == EXPECTED[key]
    except Exception:
        return False


print(json.dumps({"passed": sum(map(is_right, EXPECTED)), "total": len(EXPECTED)}))
`;

const RUBRIC = `# Each criterion is passed or failed as a whole.
criteria:
  - The report states the total.
  - text: Refunds are subtracted, and the report says so.
    weight: 2
`;

/** The ways to grade a new task, by the file that each writes into grading/. */
export const GRADERS = {
  'check.py': {
    label: 'Checker',
    about: 'A script scores the deliverables, in a sandbox of its own.',
    template: CHECKER,
  },
  'rubric.yaml': {
    label: 'Rubric',
    about: 'The study’s judge model holds the deliverables to each criterion.',
    template: RUBRIC,
  },
};

export type Grader = keyof typeof GRADERS;
