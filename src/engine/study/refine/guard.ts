// A process that outlives a killed `apply` just long enough to take back what it had written.
import { text } from 'node:stream/consumers';
import { openStore } from '../../store/store.ts';
import { withProject } from './journal.ts';

const [data, study] = process.argv.slice(2);

await text(process.stdin).catch(() => {});

const store = openStore(data);
const { source } = store.one<{ source: string }>('SELECT source FROM refinements WHERE study = ?', study);
withProject(store, source, () => {});
store.close();
