// Guest in a container. It must run on Node 18, which is what Debian 12 has.
import { serve } from '../serve.ts';
import { realDisk } from './disk.ts';
import { exec } from './exec.ts';
import { listen } from './listen.ts';
import { hostScript, startScript } from './script.ts';

// The host passes this program, and the Node that runs it, in the environment. Commands see neither.
const { TACKROOM_GUEST: source = '', TACKROOM_NODE: node = '', ...environment } = process.env;
process.env = environment;

// Under this name, an agent that tidies up with `pkill node` does not end its own sandbox.
process.title = 'guest';

if (process.send) hostScript();
else serve({ disk: realDisk, exec, listen, startScript: (events) => startScript({ node, source }, events) });
