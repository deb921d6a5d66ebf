// Builds the product into dist/. `node scripts/build.js engine` leaves out the window.
import { buildEngine } from './build-engine.js';

await buildEngine();
