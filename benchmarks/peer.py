"""The peer: PyAV and MediaPipe Face Mesh with irises, on every frame.

It runs in an environment of its own. For each path on stdin it prints the core-seconds taken,
without those of loading the networks.
"""

import sys
import time

import av
import mediapipe
import numpy as np

for line in sys.stdin:
    with mediapipe.solutions.face_mesh.FaceMesh(refine_landmarks=True) as mesh:
        mesh.process(np.zeros((64, 64, 3), np.uint8))
        began = time.process_time()
        with av.open(line.strip()) as container:
            container.streams.video[0].codec_context.thread_count = 1
            for frame in container.decode(video=0):
                mesh.process(frame.to_ndarray(format="rgb24", threads=1))
        print(time.process_time() - began, flush=True)
