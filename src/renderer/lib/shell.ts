import type { Bridge } from '../../preload/bridge.ts';

/** The desktop app's native calls. Undefined in a browser. */
export const shell = (window as { tackroom?: Bridge }).tackroom;

export const isMac = navigator.userAgent.includes('Mac');
