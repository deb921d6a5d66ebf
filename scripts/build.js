// Builds the product into dist/. `node scripts/build.js engine` leaves out the window.
import { buildEngine } from './build-engine.js';

async function buildWindow() {
  const { build } = await import('electron-vite');
  await build({ logLevel: 'warn' });
}

await Promise.all([buildEngine(), process.argv[2] === 'engine' || buildWindow()]);
