// Publishes this device's camera by WHIP, and reconnects until it is stopped.

import { path, query, request } from "./api.js";
import { pause } from "./dom.js";

const SILENCE = 8000;

export async function openCamera(signal) {
  if (!navigator.mediaDevices) throw new Error("A browser shares its camera only over HTTPS, or with localhost.");
  const video = { facingMode: "user", width: { ideal: 854 }, height: { ideal: 480 }, frameRate: { ideal: 20 } };
  const media = await navigator.mediaDevices.getUserMedia({ video }).catch((error) => {
    throw new Error(error.name === "NotAllowedError" ? "Allow the camera for this page, and try again." : "No camera could be opened.");
  });
  const close = () => media.getTracks().forEach((track) => track.stop());
  if (signal.aborted) close();
  signal.addEventListener("abort", close);
  return media;
}

function iceServers(links) {
  const link = /<([^>]+)>; rel="ice-server"(?:; username="([^"]*)"; credential="([^"]*)")?/g;
  return [...(links ?? "").matchAll(link)].map(([, urls, username, credential]) => ({ urls, username, credential }));
}

/** Returns `tell`, which sends on the data channel. `onProblem` gets a sentence. */
export function publish({ media, driver, options, signal, onMessage, onProblem }) {
  const endpoint = path`drivers/${driver}/live`;
  let channel;

  async function connection() {
    const links = (await request(endpoint, { method: "OPTIONS" })).headers.get("Link");
    const peer = new RTCPeerConnection({ iceServers: iceServers(links), bundlePolicy: "max-bundle" });
    let session, broken, heard = Date.now();
    const hangUp = () => {
      if (session) request(session, { method: "DELETE", keepalive: true }).catch(() => {});
      session = null;
      peer.close();
    };
    addEventListener("pagehide", hangUp);
    try {
      peer.addTransceiver(media.getVideoTracks()[0], { direction: "sendonly" });
      channel = peer.createDataChannel("gazeway");
      channel.onmessage = ({ data }) => {
        heard = Date.now();
        const message = JSON.parse(data);
        if (message.type === "ended") broken = message.error;
        if (!signal.aborted) onMessage(message);
      };
      await peer.setLocalDescription();
      for (let wait = 0; wait < 30 && peer.iceGatheringState !== "complete"; wait++) await pause(50);
      const offer = { method: "POST", headers: { "Content-Type": "application/sdp" }, body: peer.localDescription.sdp };
      const answer = await request(endpoint + query(options), offer);
      session = answer.headers.get("Location");
      await peer.setRemoteDescription({ type: "answer", sdp: await answer.text() });
      while (!signal.aborted && channel.readyState !== "closed" && Date.now() - heard < SILENCE) await pause(100);
      return new Error(broken ? `The stream was cut short. ${broken}` : "The connection was lost.");
    } finally {
      removeEventListener("pagehide", hangUp);
      hangUp();
    }
  }

  (async () => {
    while (!signal.aborted) {
      const error = await connection().catch((reason) => reason);
      if (signal.aborted) return;
      const final = error.status >= 400 && error.status < 500;
      onProblem(error.message + (final ? "" : " Trying again…"));
      if (final) return;
      await pause(3000);
    }
  })();
  return (message) => channel?.readyState === "open" && channel.send(JSON.stringify(message));
}
