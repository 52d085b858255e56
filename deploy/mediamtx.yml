# MediaMTX, as a door for cameras and nothing else. Compose and `make cluster` add the addresses.
# MTX_AUTHHTTPADDRESS is http://mediamtx:SECRET@GATEWAY/mediamtx/auth. Without it, this will not start.
authMethod: http
authHTTPExclude: [] # not even the API, which lists the cameras' keys

# Below this level it can print an SRT stream id, with its key. The gateway logs each refusal.
logLevel: warn

rtmp: true
rtsp: true
rtspTransports: [tcp] # so that it needs no more ports
srt: true
api: true # for the gateway, so never publish its port
hls: false
webrtc: false
metrics: false
pprof: false
playback: false

paths:
  all_others:
