import { InputError, OutageError } from '../../errors.ts';

export interface Finding {
  /** With a warning, studies still run. */
  status: 'ok' | 'warning' | 'failed';
  /** What was found, and the remedy if it is not well. */
  detail: string;
}

export interface Check extends Finding {
  name: string;
}

/** A mistake or an outage is what a check is looking for, so it becomes the finding. */
export async function check(name: string, look: () => Promise<Finding | string>): Promise<Check> {
  try {
    const found = await look();
    return typeof found === 'string' ? { name, status: 'ok', detail: found } : { name, ...found };
  } catch (error) {
    if (error instanceof InputError || error instanceof OutageError)
      return { name, status: 'failed', detail: error.message };
    throw error;
  }
}
