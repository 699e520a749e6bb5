// Tell the player that it is their turn, and how long they have.

const LATE_SECONDS = 10;
/** @type {AudioContext | undefined} */
let audio;
let alerted = false;
let ticking = 0;

// A browser lets a page make sounds only once it has been touched.
for (const touch of ["pointerup", "keydown"]) {
  addEventListener(touch, () => {
    if (!audio && "AudioContext" in window) audio = new AudioContext();
    if (audio && audio.state !== "running") audio.resume().catch(() => {});
  });
}

/**
 * @param {boolean} sound
 * @param {boolean} vibration
 */
export function alertPlayer(sound, vibration) {
  if (!alerted && sound && audio) chime(audio);
  if (!alerted && vibration && audio) navigator.vibrate?.([70, 60, 70]);
  alerted = sound || vibration;
}

/** @param {AudioContext} context */
function chime(context) {
  [659, 880].forEach((frequency, index) => {
    const start = context.currentTime + index * 0.11;
    const tone = new OscillatorNode(context, { frequency });
    const volume = new GainNode(context, { gain: 0 });
    volume.gain.setValueAtTime(0.18, start);
    volume.gain.exponentialRampToValueAtTime(0.001, start + 0.35);
    tone.connect(volume).connect(context.destination);
    tone.start(start);
    tone.stop(start + 0.35);
  });
}

/** @param {number} seconds left in this turn */
export function showClock(seconds) {
  const ends = performance.now() + seconds * 1000;
  function tick() {
    const clock = document.getElementById("clock");
    const left = Math.max(0, Math.ceil((ends - performance.now()) / 1000));
    const share = clock ? left / Number(clock.dataset.seconds) : 1;
    document.getElementById("seats")?.style.setProperty("--left", String(share));
    if (!clock) return clearInterval(ticking);
    clock.textContent = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
    clock.dataset.late = String(left <= LATE_SECONDS);
  }
  clearInterval(ticking);
  ticking = setInterval(tick, 500);
  tick();
}
