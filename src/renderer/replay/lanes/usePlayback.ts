import { useEffect, useEffectEvent, useState } from 'react';
import type { Lanes } from './useLanes.ts';

/** In steps a second. */
export const SPEEDS = [0.5, 1, 2, 4, 8, 16];

export interface Playback {
  /** `following` keeps to the newest step of a running lane. */
  mode: 'paused' | 'playing' | 'following';
  speed: number;
  setSpeed: (speed: number) => void;
  togglePlay: () => void;
  toggleFollow: () => void;
  pause: () => void;
}

/** Moves the cursor, and nothing else: no step is run again. */
export function usePlayback({ comparison, move, select }: Lanes): Playback {
  const [mode, setMode] = useState<Playback['mode']>('paused');
  const [speed, setSpeed] = useState(1);
  const [followed, setFollowed] = useState(0);
  const running = comparison.lanes.findLastIndex((lane) => lane.running);

  const tick = useEffectEvent(() => {
    if (!move(1) && running < 0) setMode('paused');
  });
  useEffect(() => {
    if (mode !== 'playing') return;
    const timer = setInterval(tick, 1000 / speed);
    return () => clearInterval(timer);
  }, [mode, speed]);

  const newest = comparison.steps[followed]?.length ?? 1;
  const catchUp = useEffectEvent(() => select({ lane: followed, seq: newest }));
  useEffect(() => {
    if (mode === 'following') catchUp();
  }, [mode, newest]);

  return {
    mode,
    speed,
    setSpeed,
    pause: () => setMode('paused'),
    togglePlay() {
      // At the end, play starts again.
      if (mode !== 'playing' && !move(1) && running < 0) move(-Infinity);
      setMode(mode === 'playing' ? 'paused' : 'playing');
    },
    toggleFollow() {
      setFollowed(running);
      setMode(mode === 'following' ? 'paused' : 'following');
    },
  };
}
