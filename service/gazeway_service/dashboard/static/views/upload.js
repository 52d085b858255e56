import { get, path, upload } from "../api.js";
import { fill, h, pause } from "../dom.js";
import { range } from "../format.js";
import { cameraFields, card, heading } from "../parts.js";
import { localVideos } from "./recording.js";

// These outlive the view, so that uploads go on while other pages are open.
const rows = h("ul.list-group.list-group-flush");
let queue = Promise.resolve(), sending = 0;

addEventListener("beforeunload", (event) => { if (sending) event.preventDefault(); });

function add(file, { driver, ...fields }) {
  const progress = h("progress.w-100", { value: 0, "aria-label": `Progress of ${file.name}` });
  const note = h("span", { role: "status" }, "Waiting");
  rows.append(h("li.list-group-item.px-0", h("div.d-flex.flex-wrap.justify-content-between.column-gap-3", h("strong", file.name), note), progress));

  function fail(message, retry) {
    progress.hidden = true;
    fill(note, h("span.text-danger-emphasis", `Failed: ${message} `), retry && h("button.btn.btn-sm.btn-outline-primary", { onclick: enqueue }, "Try again"));
  }

  async function follow(recording) {
    localVideos.set(recording.id, URL.createObjectURL(file));
    while (["queued", "processing"].includes(recording.status)) {
      const place = recording.queue_position > 1 && `Number ${recording.queue_position} in the queue`;
      fill(note, (recording.status === "queued" && recording.warnings[0]) || place || "Analysing");
      progress.value = 0.3 + 0.7 * recording.progress;
      try {
        recording = await get(path`recordings/${recording.id}?wait=1`);
      } catch (error) {
        if (error.status >= 400 && error.status < 500) return fail(error.message);
        fill(note, `${error.message} Trying again…`);
        await pause(2000);
      }
    }
    if (recording.error) return fail(recording.error);
    progress.hidden = true;
    return fill(note, recording.score == null ? "No score. " : `Score ${recording.score} (${range(recording.score_interval)}). `, h("a", { href: path`#/recordings/${recording.id}` }, "See the result"));
  }

  async function send() {
    const form = new FormData();
    for (const [name, value] of Object.entries({ ...fields, video: file })) form.append(name, value);
    fill(note, "Sending");
    try {
      follow(await upload(path`drivers/${driver}/recordings`, form, (share) => { progress.value = 0.3 * share; }));
    } catch (error) {
      fail(error.message, !error.status || error.status >= 500);
    }
    sending--;
  }

  function enqueue() {
    sending++;
    progress.hidden = false;
    fill(note, "Waiting");
    queue = queue.then(send);
  }
  enqueue();
}

export default function uploads({ id }) {
  const accept = (files) => {
    if (!details.reportValidity()) return;
    for (const file of files) add(file, Object.fromEntries(new FormData(details)));
  };
  const details = h("form", { onsubmit: (event) => event.preventDefault() }, cameraFields(id ?? "driver-1"),
    h("label.form-check.mb-3", h("input.form-check-input", { type: "checkbox", name: "mirrored", value: "true" }), "The video is a mirror image"));
  const picker = h("input.form-control", { type: "file", multiple: true, accept: "video/*,.mkv,.ts,.avi", onchange: () => { accept([...picker.files]); picker.value = ""; } });
  const hover = (over) => (event) => { event.preventDefault(); zone.classList.toggle("over", over); };
  const ondrop = (event) => { hover(false)(event); accept([...event.dataTransfer.files]); };
  const zone = h("label.drop", { ondragover: hover(true), ondragleave: hover(false), ondrop }, "Drop clips here, or choose them", picker);
  return [heading("Upload clips"), card(null, details, zone,
    h("p.small.text-body-secondary.mt-2.mb-0", "Clips are dated now. For an SD card with its own times, use ", h("kbd", "gazeway upload"), "."), rows)];
}
