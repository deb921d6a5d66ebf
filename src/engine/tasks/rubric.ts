import { isScalar, parseDocument } from 'yaml';
import { z } from 'zod';
import { parseYaml } from '../yaml/file.ts';

/** Passed or failed as a whole. */
export interface Criterion {
  id: string;
  text: string;
  weight: number;
  /** The files that it is about. With none, it is about all of them. */
  deliverables: string[];
  /** A judge that can see is shown their images too. */
  visual?: boolean;
}

/** What a judge is asked. The score is the weight that passes, over the whole weight. */
export interface Rubric {
  /** As much of the task as the judge is told. */
  assignment: string;
  criteria: Criterion[];
  /** How many characters of each file the judge sees, where a benchmark sets a limit. */
  fileLimit?: number;
}

const text = z.string().trim().min(1);

const criterionSchema = z.strictObject({
  id: text.optional(),
  text,
  weight: z.number().positive().optional(),
  deliverables: z.union([text, z.array(text)]).optional(),
});

const rubricSchema = z.strictObject({
  criteria: z
    .array(z.union([text, criterionSchema]))
    .min(1)
    .max(2000),
});

/** Reads a `rubric.yaml`. */
export function parseRubric(path: string, yaml: string, assignment: string): Rubric {
  const file = parseYaml(path, yaml, rubricSchema);
  const document = parseDocument(yaml);
  const criteria = file.value.criteria.map((entry, index): Criterion => {
    // "Names invoice #42" would lose its number without a word.
    const place = ['criteria', index, ...(typeof entry === 'string' ? [] : ['text'])];
    const node = document.getIn(place, true);
    if (isScalar(node) && node.type === 'PLAIN' && node.comment)
      throw file.mistake(
        place,
        'YAML drops all from # on. Put the criterion in quotes, or the comment on a line of its own.',
      );
    const given: z.infer<typeof criterionSchema> = typeof entry === 'string' ? { text: entry } : entry;
    const { id = String(index + 1), weight = 1, deliverables = [] } = given;
    return { id, text: given.text, weight, deliverables: [deliverables].flat(), visual: true };
  });
  return { assignment, criteria };
}
