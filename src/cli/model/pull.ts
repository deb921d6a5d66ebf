import { createLogUpdate } from 'log-update';
import { InputError } from '../../engine/errors.ts';
import { describePull, reportPull } from '../../engine/models/catalog.ts';
import { embeddedId } from '../../engine/models/embedded/files.ts';
import { pullEmbedded } from '../../engine/models/embedded/pull.ts';
import { untilSignalled } from '../signals.ts';
import { type GlobalOptions, note, plain, print } from '../terminal/output.ts';

export async function run(options: GlobalOptions, typed: string): Promise<void> {
  const id = embeddedId(typed);
  await untilSignalled(async (signal) => {
    const pull = pullEmbedded(id, signal);
    const redraw = process.stderr.isTTY ? createLogUpdate(process.stderr) : null;
    try {
      if (redraw) for await (const progress of pull) redraw(plain(describePull(progress)));
      else await reportPull(pull, note);
    } catch (error) {
      throw signal.aborted ? new InputError('Stopped. Pull it again to go on from there.') : error;
    } finally {
      redraw?.done();
    }
  });
  print(options, { model: `embedded/${id}` }, ({ model }) => [`${plain(model)} is ready.`]);
}
