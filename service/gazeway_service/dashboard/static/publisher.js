// Publishes this device's camera by WHIP, and reconnects until it is stopped.

import { isFinal, path, query, request, trouble } from "./api.js";
import { pause } from "./dom.js";

const SILENCE = 8000;

/** @param {AbortSignal} signal */
export async function openCamera(signal) {
  if (!navigator.mediaDevices)
    throw new Error("A browser shares its camera only over HTTPS, or with localhost.");
  const video = {
    facingMode: "user",
    width: { ideal: 854 },
    height: { ideal: 480 },
    frameRate: { ideal: 20 },
  };
  const media = await navigator.mediaDevices.getUserMedia({ video }).catch((error) => {
    throw new Error(
      error.name === "NotAllowedError"
        ? "Allow the camera for this page, and try again."
        : "No camera could be opened.",
    );
  });
  const close = () => {
    for (const track of media.getTracks()) track.stop();
  };
  if (signal.aborted) close();
  signal.addEventListener("abort", close);
  return media;
}

/** @param {string | null} links */
function iceServers(links) {
  const link = /<([^>]+)>; rel="ice-server"(?:; username="([^"]*)"; credential="([^"]*)")?/g;
  return [...(links ?? "").matchAll(link)].map(([, urls, username, credential]) => ({
    urls,
    username,
    credential,
  }));
}

/**
 * Only a path that never came up, or that broke, is the network's fault.
 * @param {RTCPeerConnection} peer
 * @param {string | null | undefined} broken
 * @param {boolean} everHeard
 */
function whyOver(peer, broken, everHeard) {
  if (broken) return `The server cut the stream short. ${broken}`;
  if (broken === null) return "The server ended the stream.";
  if (peer.connectionState === "connected")
    return "The connection is up, but the server has stopped answering.";
  return everHeard
    ? "The connection was lost."
    : "The server answered, but no video could reach it. A firewall may block UDP.";
}

/**
 * Returns `tell`, which sends on the data channel. `onProblem` gets a sentence. A stream for
 * `calibrating` says that the car stands, and leaves no recording.
 * @param {{media: MediaStream, driver: string, options: Texts, signal: AbortSignal, onMessage:
 *   (message: Api.Message) => void, onProblem: (text: string) => void, calibrating?: boolean}}
 *   stream
 */
export function publish({
  media,
  driver,
  options,
  signal,
  onMessage,
  onProblem,
  calibrating = false,
}) {
  const endpoint = path("drivers/{driver_id}/live", driver);
  /** @type {RTCDataChannel | undefined} */
  let channel;
  /** @param {Partial<Api.Calibrate> | {speed_kmh: number}} message */
  const tell = (message) => channel?.readyState === "open" && channel.send(JSON.stringify(message));

  async function connection() {
    const links = (await request(endpoint, { method: "OPTIONS" })).headers.get("Link");
    const peer = new RTCPeerConnection({
      iceServers: iceServers(links),
      bundlePolicy: "max-bundle",
    });
    /** @type {string | null | undefined} */
    let session;
    /** @type {string | null | undefined} */
    let broken;
    let everHeard = false;
    let heard = Date.now();
    const hangUp = () => {
      if (session) request(session, { method: "DELETE", keepalive: true }).catch(() => {});
      if (session && calibrating)
        request(`recordings/${session.split("/").pop()}/discard`, {
          method: "POST",
          keepalive: true,
        }).catch(() => {});
      session = null;
      peer.close();
    };
    addEventListener("pagehide", hangUp);
    try {
      peer.addTransceiver(media.getVideoTracks()[0], { direction: "sendonly" });
      channel = peer.createDataChannel("gazeway");
      const stand = () => calibrating && tell({ speed_kmh: 0 });
      channel.onopen = stand;
      channel.onmessage = ({ data }) => {
        everHeard = true;
        heard = Date.now();
        stand();
        /** @type {Api.Message} */
        const message = JSON.parse(data);
        if (message.type === "ended") broken = message.error ?? null;
        if (!signal.aborted) onMessage(message);
      };
      await peer.setLocalDescription();
      for (let wait = 0; wait < 30 && peer.iceGatheringState !== "complete"; wait++)
        await pause(50);
      const offer = {
        method: "POST",
        headers: { "Content-Type": "application/sdp" },
        body: peer.localDescription?.sdp,
      };
      const answer = await request(endpoint + query(options), offer);
      session = answer.headers.get("Location");
      heard = Date.now();
      await peer.setRemoteDescription({ type: "answer", sdp: await answer.text() });
      while (!signal.aborted && channel.readyState !== "closed" && Date.now() - heard < SILENCE)
        await pause(100);
      return new Error(whyOver(peer, broken, everHeard));
    } finally {
      removeEventListener("pagehide", hangUp);
      hangUp();
    }
  }

  (async () => {
    while (!signal.aborted) {
      const error = await connection().catch((/** @type {unknown} */ reason) => reason);
      if (signal.aborted) return;
      onProblem(trouble(error));
      if (isFinal(error)) return;
      await pause(3000);
    }
  })();
  return tell;
}
