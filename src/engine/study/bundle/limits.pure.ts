/** The window holds a bundle in memory, and sends it in one request. The command line takes any size. */
export const WINDOW_MIB = 250;
