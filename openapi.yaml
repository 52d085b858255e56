openapi: 3.1.0
info:
  title: Gazeway
  description: 'Where drivers look and how distracted they are, from one cabin camera.


    Angles are degrees, with yaw positive to the driver''s own right and pitch positive up. `t`,

    `start`, `end` and `duration` are seconds from a recording''s first frame. Every JSON answer to a

    GET has an ETag.'
  version: 0.3.0
paths:
  /vehicles/{vehicle_id}/recordings:
    post:
      tags:
      - recordings
      summary: Post Vehicle Recording
      description: Upload a clip. Assignments say who drove, unless `driver_id` names one for all of it.
      operationId: post_vehicle_recording
      security:
      - HTTPBearer: []
      parameters:
      - name: vehicle_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Vehicle Id
      - name: wait
        in: query
        required: false
        schema:
          type: number
          maximum: 3600
          minimum: 0
          description: Seconds to wait for the work to end
          default: 0
          title: Wait
        description: Seconds to wait for the work to end
      responses:
        '202':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Recording'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '200':
          description: It ended within `wait`
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Recording'
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              additionalProperties: false
              properties:
                video:
                  type: string
                  format: binary
                url:
                  type: string
                  description: 'In place of `video`: a link, which is fetched at once'
                seat:
                  title: Seat
                  enum:
                  - left
                  - right
                  type: string
                mirrored:
                  title: Mirrored
                  type: boolean
                backend:
                  title: Backend
                  enum:
                  - onnx
                  - forest
                  type: string
                reference:
                  description: The sender's own, to find the recording by.
                  title: Reference
                  maxLength: 200
                  pattern: ^[^\x00-\x1f\x7f]+$
                  type: string
                driver_id:
                  description: Stands for all of it, over any assignment.
                  title: Driver Id
                  maxLength: 128
                  pattern: ^[^\x00-\x1f\x7f/]+$
                  type: string
                started_at:
                  description: By default from its GPS, its camera's clock or its name.
                  title: Started At
                  format: date-time
                  type: string
                speed_kmh:
                  title: Speed Kmh
                  maximum: 400
                  minimum: 0
                  type: number
                speed:
                  description: A CSV, GPX or NMEA file. It beats the GPS in the video.
                  title: Speed
                  format: binary
                  type: string
                triggered:
                  default: false
                  description: The camera sent it because something happened.
                  title: Triggered
                  type: boolean
                alarm:
                  description: What the camera claims, to get a verdict on it. It implies `triggered`.
                  title: Alarm
                  enum:
                  - phone
                  - smoking
                  - seat_belt
                  - fatigue
                  - yawn
                  - distraction
                  type: string
              title: VehicleClipForm
              type: object
    get:
      tags:
      - recordings
      summary: List Vehicle Recordings
      description: Newest first, by their ends. `sha256` finds the uploads of one file.
      operationId: list_vehicle_recordings
      security:
      - HTTPBearer: []
      parameters:
      - name: vehicle_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Vehicle Id
      - name: cursor
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 2000
          - type: 'null'
          title: Cursor
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
          title: Limit
      - name: status
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              enum:
              - queued
              - processing
              - live
              - done
              - failed
              type: string
            maxItems: 100
          - type: 'null'
          title: Status
      - name: sha256
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              type: string
              pattern: ^[0-9a-f]{64}$
            maxItems: 100
          - type: 'null'
          title: Sha256
      - name: file_name
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              type: string
              maxLength: 255
              pattern: ^[^\x00-\x1f\x7f]+$
            maxItems: 100
          - type: 'null'
          title: File Name
      - name: reference
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              type: string
              maxLength: 200
              pattern: ^[^\x00-\x1f\x7f]+$
            maxItems: 100
          - type: 'null'
          title: Reference
      - name: alarm
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              enum:
              - phone
              - smoking
              - seat_belt
              - fatigue
              - yawn
              - distraction
              type: string
            maxItems: 100
          - type: 'null'
          title: Alarm
      - name: alarm_verdict
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              enum:
              - confirmed
              - refuted
              - unclear
              type: string
            maxItems: 100
          - type: 'null'
          title: Alarm Verdict
      - name: dated
        in: query
        required: false
        schema:
          anyOf:
          - type: boolean
          - type: 'null'
          description: False for those with no sure time
          title: Dated
        description: False for those with no sure time
      - name: withheld
        in: query
        required: false
        schema:
          type: boolean
          description: Only those with time that is held back
          default: false
          title: Withheld
        description: Only those with time that is held back
      - name: unsettled
        in: query
        required: false
        schema:
          type: boolean
          description: 'Only those to check: in doubt, undated, withheld or clashing'
          default: false
          title: Unsettled
        description: 'Only those to check: in doubt, undated, withheld or clashing'
      - name: search
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 200
            pattern: ^[^\x00-\x1f\x7f]+$
          - type: 'null'
          description: Part of a file's name or a reference
          title: Search
        description: Part of a file's name or a reference
      - name: from
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            format: date-time
          - type: string
            format: date
          - type: 'null'
          description: A time, or a date in the fleet's time zone
          title: From
        description: A time, or a date in the fleet's time zone
      - name: to
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            format: date-time
          - type: string
            format: date
          - type: 'null'
          description: Likewise. The period ends just before it
          title: To
        description: Likewise. The period ends just before it
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_Recording_'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /drivers/{driver_id}/recordings:
    post:
      tags:
      - recordings
      summary: Post Recording
      description: Upload a clip with its driver named. It is answered as soon as it is safely stored.
      operationId: post_recording
      security:
      - HTTPBearer: []
      parameters:
      - name: driver_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Driver Id
      - name: wait
        in: query
        required: false
        schema:
          type: number
          maximum: 3600
          minimum: 0
          description: Seconds to wait for the work to end
          default: 0
          title: Wait
        description: Seconds to wait for the work to end
      responses:
        '202':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Recording'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '200':
          description: It ended within `wait`
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Recording'
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              additionalProperties: false
              properties:
                video:
                  type: string
                  format: binary
                url:
                  type: string
                  description: 'In place of `video`: a link, which is fetched at once'
                seat:
                  title: Seat
                  enum:
                  - left
                  - right
                  type: string
                mirrored:
                  title: Mirrored
                  type: boolean
                backend:
                  title: Backend
                  enum:
                  - onnx
                  - forest
                  type: string
                reference:
                  description: The sender's own, to find the recording by.
                  title: Reference
                  maxLength: 200
                  pattern: ^[^\x00-\x1f\x7f]+$
                  type: string
                vehicle_id:
                  title: Vehicle Id
                  maxLength: 128
                  pattern: ^[^\x00-\x1f\x7f/]+$
                  type: string
                started_at:
                  description: By default from its GPS, its camera's clock or its name.
                  title: Started At
                  format: date-time
                  type: string
                speed_kmh:
                  title: Speed Kmh
                  maximum: 400
                  minimum: 0
                  type: number
                speed:
                  description: A CSV, GPX or NMEA file. It beats the GPS in the video.
                  title: Speed
                  format: binary
                  type: string
                triggered:
                  default: false
                  description: The camera sent it because something happened.
                  title: Triggered
                  type: boolean
                alarm:
                  description: What the camera claims, to get a verdict on it. It implies `triggered`.
                  title: Alarm
                  enum:
                  - phone
                  - smoking
                  - seat_belt
                  - fatigue
                  - yawn
                  - distraction
                  type: string
              title: DriverClipForm
              type: object
    get:
      tags:
      - recordings
      summary: List Recordings
      description: Those that they drove any of, newest first. `sha256` finds the uploads of one file.
      operationId: list_recordings
      security:
      - HTTPBearer: []
      parameters:
      - name: driver_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Driver Id
      - name: cursor
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 2000
          - type: 'null'
          title: Cursor
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
          title: Limit
      - name: status
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              enum:
              - queued
              - processing
              - live
              - done
              - failed
              type: string
            maxItems: 100
          - type: 'null'
          title: Status
      - name: sha256
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              type: string
              pattern: ^[0-9a-f]{64}$
            maxItems: 100
          - type: 'null'
          title: Sha256
      - name: file_name
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              type: string
              maxLength: 255
              pattern: ^[^\x00-\x1f\x7f]+$
            maxItems: 100
          - type: 'null'
          title: File Name
      - name: reference
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              type: string
              maxLength: 200
              pattern: ^[^\x00-\x1f\x7f]+$
            maxItems: 100
          - type: 'null'
          title: Reference
      - name: alarm
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              enum:
              - phone
              - smoking
              - seat_belt
              - fatigue
              - yawn
              - distraction
              type: string
            maxItems: 100
          - type: 'null'
          title: Alarm
      - name: alarm_verdict
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              enum:
              - confirmed
              - refuted
              - unclear
              type: string
            maxItems: 100
          - type: 'null'
          title: Alarm Verdict
      - name: dated
        in: query
        required: false
        schema:
          anyOf:
          - type: boolean
          - type: 'null'
          description: False for those with no sure time
          title: Dated
        description: False for those with no sure time
      - name: withheld
        in: query
        required: false
        schema:
          type: boolean
          description: Only those with time that is held back
          default: false
          title: Withheld
        description: Only those with time that is held back
      - name: unsettled
        in: query
        required: false
        schema:
          type: boolean
          description: 'Only those to check: in doubt, undated, withheld or clashing'
          default: false
          title: Unsettled
        description: 'Only those to check: in doubt, undated, withheld or clashing'
      - name: search
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 200
            pattern: ^[^\x00-\x1f\x7f]+$
          - type: 'null'
          description: Part of a file's name or a reference
          title: Search
        description: Part of a file's name or a reference
      - name: from
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            format: date-time
          - type: string
            format: date
          - type: 'null'
          description: A time, or a date in the fleet's time zone
          title: From
        description: A time, or a date in the fleet's time zone
      - name: to
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            format: date-time
          - type: string
            format: date
          - type: 'null'
          description: Likewise. The period ends just before it
          title: To
        description: Likewise. The period ends just before it
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_Recording_'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /vehicles/{vehicle_id}/observations:
    post:
      tags:
      - recordings
      summary: Post Observations
      description: Send another tracker's observation table, or an agent's batch, as the whole body.
      operationId: post_observations
      security:
      - HTTPBearer: []
      parameters:
      - name: vehicle_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Vehicle Id
      - name: started_at
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          description: Its first row. It can be left out if `t` is Unix time.
          title: Started At
        description: Its first row. It can be left out if `t` is Unix time.
      - name: driver_id
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 128
            pattern: ^[^\x00-\x1f\x7f/]+$
          - type: 'null'
          title: Driver Id
      - name: seat
        in: query
        required: false
        schema:
          anyOf:
          - enum:
            - left
            - right
            type: string
          - type: 'null'
          title: Seat
      - name: mirrored
        in: query
        required: false
        schema:
          type: boolean
          description: Yaw is positive to the driver's left.
          default: false
          title: Mirrored
        description: Yaw is positive to the driver's left.
      - name: speed_kmh
        in: query
        required: false
        schema:
          anyOf:
          - type: number
            maximum: 400
            minimum: 0
          - type: 'null'
          title: Speed Kmh
      - name: triggered
        in: query
        required: false
        schema:
          type: boolean
          default: false
          title: Triggered
      - name: alarm
        in: query
        required: false
        schema:
          anyOf:
          - enum:
            - phone
            - smoking
            - seat_belt
            - fatigue
            - yawn
            - distraction
            type: string
          - type: 'null'
          title: Alarm
      - name: file_name
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 255
            pattern: ^[^\x00-\x1f\x7f]+$
          - type: 'null'
          title: File Name
      - name: reference
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 200
            pattern: ^[^\x00-\x1f\x7f]+$
          - type: 'null'
          description: The sender's own, to find the recording by.
          title: Reference
        description: The sender's own, to find the recording by.
      - name: wait
        in: query
        required: false
        schema:
          type: number
          maximum: 3600
          minimum: 0
          description: Seconds to wait for the work to end
          default: 0
          title: Wait
        description: Seconds to wait for the work to end
      responses:
        '202':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Recording'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '200':
          description: It ended within `wait`
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Recording'
      requestBody:
        required: true
        content:
          text/csv:
            schema:
              type: string
          application/vnd.gazeway.batch:
            schema:
              type: string
  /recordings/{recording_id}/retry:
    post:
      tags:
      - recordings
      summary: Retry Recording
      description: Analyse a failed recording again. Its video is kept for 7 days.
      operationId: retry_recording
      security:
      - HTTPBearer: []
      parameters:
      - name: recording_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Recording Id
      - name: wait
        in: query
        required: false
        schema:
          type: number
          maximum: 3600
          minimum: 0
          description: Seconds to wait for the work to end
          default: 0
          title: Wait
        description: Seconds to wait for the work to end
      responses:
        '202':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Recording'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '200':
          description: It ended within `wait`
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Recording'
  /imports:
    get:
      tags:
      - recordings
      summary: Get Import Settings
      description: What a sender must know to read a card.
      operationId: get_import_settings
      security:
      - HTTPBearer: []
      parameters:
      - name: vehicle_id
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 128
            pattern: ^[^\x00-\x1f\x7f/]+$
          - type: 'null'
          title: Vehicle Id
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ImportSettings'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /imports/{sha256}:
    put:
      tags:
      - recordings
      summary: Describe File
      description: Say whose a file is. If the fleet has it under this name, that recording is corrected.
      operationId: describe_file
      security:
      - HTTPBearer: []
      parameters:
      - name: sha256
        in: path
        required: true
        schema:
          type: string
          pattern: ^[0-9a-f]{64}$
          title: Sha256
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/CardFile'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ImportState'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    patch:
      tags:
      - recordings
      summary: Add Part
      description: The next bytes of a file that is `wanted`, up to 32 MiB. They are kept for a day.
      operationId: add_part
      security:
      - HTTPBearer: []
      parameters:
      - name: sha256
        in: path
        required: true
        schema:
          type: string
          pattern: ^[0-9a-f]{64}$
          title: Sha256
      - name: offset
        in: query
        required: true
        schema:
          type: integer
          minimum: 0
          title: Offset
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ImportState'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      requestBody:
        content:
          application/octet-stream:
            schema:
              type: string
              format: binary
  /cards/plan:
    post:
      tags:
      - recordings
      summary: Plan Card
      description: What `gazeway upload` would do with each video on a card. It stores nothing.
      operationId: plan_card
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/CardListing'
        required: true
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/CardPlan'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - HTTPBearer: []
  /cards/readings:
    post:
      tags:
      - recordings
      summary: Read Card File
      description: 'Have a worker read a file''s time and GPS, or look for a driver in it. Nothing is
        kept.


        The body is one of a plan''s `wanted` as a line of JSON, and then the bytes of its `ranges`.'
      operationId: read_card_file
      requestBody:
        content:
          application/octet-stream:
            schema:
              type: string
              format: binary
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/FileReading'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - HTTPBearer: []
  /recordings:
    get:
      tags:
      - recordings
      summary: List Fleet Recordings
      description: Newest first. `from` and `to` find those that overlap that period.
      operationId: list_fleet_recordings
      security:
      - HTTPBearer: []
      parameters:
      - name: driver_id
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              type: string
              maxLength: 128
              pattern: ^[^\x00-\x1f\x7f/]+$
            maxItems: 100
          - type: 'null'
          title: Driver Id
      - name: vehicle_id
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              type: string
              maxLength: 128
              pattern: ^[^\x00-\x1f\x7f/]+$
            maxItems: 100
          - type: 'null'
          title: Vehicle Id
      - name: group
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              type: string
              maxLength: 128
              pattern: ^[^\x00-\x1f\x7f/]+$
            maxItems: 100
          - type: 'null'
          description: Only those in any of these groups
          title: Group
        description: Only those in any of these groups
      - name: order
        in: query
        required: false
        schema:
          enum:
          - ended
          - received
          type: string
          default: ended
          title: Order
      - name: cursor
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 2000
          - type: 'null'
          title: Cursor
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
          title: Limit
      - name: status
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              enum:
              - queued
              - processing
              - live
              - done
              - failed
              type: string
            maxItems: 100
          - type: 'null'
          title: Status
      - name: sha256
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              type: string
              pattern: ^[0-9a-f]{64}$
            maxItems: 100
          - type: 'null'
          title: Sha256
      - name: file_name
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              type: string
              maxLength: 255
              pattern: ^[^\x00-\x1f\x7f]+$
            maxItems: 100
          - type: 'null'
          title: File Name
      - name: reference
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              type: string
              maxLength: 200
              pattern: ^[^\x00-\x1f\x7f]+$
            maxItems: 100
          - type: 'null'
          title: Reference
      - name: alarm
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              enum:
              - phone
              - smoking
              - seat_belt
              - fatigue
              - yawn
              - distraction
              type: string
            maxItems: 100
          - type: 'null'
          title: Alarm
      - name: alarm_verdict
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              enum:
              - confirmed
              - refuted
              - unclear
              type: string
            maxItems: 100
          - type: 'null'
          title: Alarm Verdict
      - name: dated
        in: query
        required: false
        schema:
          anyOf:
          - type: boolean
          - type: 'null'
          description: False for those with no sure time
          title: Dated
        description: False for those with no sure time
      - name: withheld
        in: query
        required: false
        schema:
          type: boolean
          description: Only those with time that is held back
          default: false
          title: Withheld
        description: Only those with time that is held back
      - name: unsettled
        in: query
        required: false
        schema:
          type: boolean
          description: 'Only those to check: in doubt, undated, withheld or clashing'
          default: false
          title: Unsettled
        description: 'Only those to check: in doubt, undated, withheld or clashing'
      - name: search
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 200
            pattern: ^[^\x00-\x1f\x7f]+$
          - type: 'null'
          description: Part of a file's name or a reference
          title: Search
        description: Part of a file's name or a reference
      - name: from
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            format: date-time
          - type: string
            format: date
          - type: 'null'
          description: A time, or a date in the fleet's time zone
          title: From
        description: A time, or a date in the fleet's time zone
      - name: to
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            format: date-time
          - type: string
            format: date
          - type: 'null'
          description: Likewise. The period ends just before it
          title: To
        description: Likewise. The period ends just before it
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_Recording_'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /recordings/{recording_id}:
    get:
      tags:
      - recordings
      summary: Get Recording
      description: A key that only sends can follow what it sent.
      operationId: get_recording
      security:
      - HTTPBearer: []
      parameters:
      - name: recording_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Recording Id
      - name: wait
        in: query
        required: false
        schema:
          type: number
          maximum: 3600
          minimum: 0
          description: Seconds to wait for the work to end
          default: 0
          title: Wait
        description: Seconds to wait for the work to end
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Recording'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    patch:
      tags:
      - recordings
      summary: Correct Recording
      description: Move it to the right driver, vehicle or time, or give its speed.
      operationId: correct_recording
      security:
      - HTTPBearer: []
      parameters:
      - name: recording_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Recording Id
      - name: wait
        in: query
        required: false
        schema:
          type: number
          maximum: 3600
          minimum: 0
          description: Seconds to wait for the work to end
          default: 10
          title: Wait
        description: Seconds to wait for the work to end
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Correction'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Recording'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    delete:
      tags:
      - recordings
      summary: Delete Recording
      description: Its events are withdrawn, and all else of it is deleted.
      operationId: delete_recording
      security:
      - HTTPBearer: []
      parameters:
      - name: recording_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Recording Id
      - name: wait
        in: query
        required: false
        schema:
          type: number
          maximum: 3600
          minimum: 0
          description: Seconds to wait for the work to end
          default: 10
          title: Wait
        description: Seconds to wait for the work to end
      responses:
        '204':
          description: Successful Response
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /recordings/{recording_id}/stints:
    get:
      tags:
      - recordings
      summary: List Stints
      description: Who drove which part of it.
      operationId: list_stints
      security:
      - HTTPBearer: []
      parameters:
      - name: recording_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Recording Id
      - name: cursor
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 2000
          - type: 'null'
          title: Cursor
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 10000
          minimum: 1
          default: 1000
          title: Limit
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_Stint_'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /recordings/{recording_id}/frames:
    get:
      tags:
      - recordings
      summary: List Frames
      operationId: list_frames
      security:
      - HTTPBearer: []
      parameters:
      - name: recording_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Recording Id
      - name: cursor
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 2000
          - type: 'null'
          title: Cursor
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 10000
          minimum: 1
          default: 1000
          title: Limit
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_Frame_'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /recordings/{recording_id}/glances:
    get:
      tags:
      - recordings
      summary: List Glances
      operationId: list_glances
      security:
      - HTTPBearer: []
      parameters:
      - name: recording_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Recording Id
      - name: cursor
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 2000
          - type: 'null'
          title: Cursor
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 10000
          minimum: 1
          default: 1000
          title: Limit
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_Glance_'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /recordings/{recording_id}/events:
    get:
      tags:
      - recordings
      summary: List Recording Events
      description: The events that start in it.
      operationId: list_recording_events
      security:
      - HTTPBearer: []
      parameters:
      - name: recording_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Recording Id
      - name: cursor
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 2000
          - type: 'null'
          title: Cursor
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
          title: Limit
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_Event_'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    post:
      tags:
      - events
      summary: Add Event
      description: Add one that was missed. It is confirmed and counts. To take it back, dismiss it.
      operationId: add_event
      security:
      - HTTPBearer: []
      parameters:
      - name: recording_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Recording Id
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/MissedEvent'
      responses:
        '201':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Event'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /recordings/{recording_id}/figures:
    get:
      tags:
      - recordings
      summary: Get Recording Figures
      operationId: get_recording_figures
      security:
      - HTTPBearer: []
      parameters:
      - name: recording_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Recording Id
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Figures'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /recordings/{recording_id}/gaze-map:
    get:
      tags:
      - recordings
      summary: Get Gaze Map
      description: Where the gaze rested, among the zones as they were fitted. Empty until it has ended.
      operationId: get_gaze_map
      security:
      - HTTPBearer: []
      parameters:
      - name: recording_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Recording Id
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/GazeMap'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /recordings/{recording_id}/speed:
    put:
      tags:
      - recordings
      summary: Put Speed
      description: Send the speed as a CSV, GPX or NMEA file, which is the whole body.
      operationId: put_speed
      security:
      - HTTPBearer: []
      parameters:
      - name: recording_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Recording Id
      - name: wait
        in: query
        required: false
        schema:
          type: number
          maximum: 3600
          minimum: 0
          description: Seconds to wait for the work to end
          default: 10
          title: Wait
        description: Seconds to wait for the work to end
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Recording'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      requestBody:
        required: true
        content:
          text/csv:
            schema:
              type: string
          application/gpx+xml:
            schema:
              type: string
  /recordings/{recording_id}/holdings:
    get:
      tags:
      - recordings
      summary: Get Recording Holdings
      description: What deleting it would take.
      operationId: get_recording_holdings
      security:
      - HTTPBearer: []
      parameters:
      - name: recording_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Recording Id
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Holdings'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /activity:
    get:
      tags:
      - recordings
      summary: Get Activity
      description: The work under way for the fleet, a driver or a vehicle. It is cheap to poll.
      operationId: get_activity
      security:
      - HTTPBearer: []
      parameters:
      - name: driver_id
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 128
            pattern: ^[^\x00-\x1f\x7f/]+$
          - type: 'null'
          title: Driver Id
      - name: vehicle_id
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 128
            pattern: ^[^\x00-\x1f\x7f/]+$
          - type: 'null'
          title: Vehicle Id
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Activity'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /recordings/{recording_id}/discard:
    post:
      tags:
      - recordings
      summary: Discard Stream
      description: 'Delete a stream that this key sent from a standing car, and keep its calibration.


        It waits up to 30 s for the stream to end.'
      operationId: discard_stream
      security:
      - HTTPBearer: []
      parameters:
      - name: recording_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Recording Id
      responses:
        '204':
          description: Successful Response
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /recordings/{recording_id}/yawns:
    get:
      tags:
      - recordings
      summary: List Yawns
      description: They accuse nobody. Several within minutes are `drowsiness`.
      operationId: list_yawns
      security:
      - HTTPBearer: []
      parameters:
      - name: recording_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Recording Id
      - name: cursor
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 2000
          - type: 'null'
          title: Cursor
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 10000
          minimum: 1
          default: 1000
          title: Limit
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_Yawn_'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /vehicles/{vehicle_id}/live:
    post:
      tags:
      - live
      summary: Publish By Vehicle
      description: Start a stream. It replaces the vehicle's last one, and follows its assignments.
      operationId: publish_by_vehicle
      security:
      - HTTPBearer: []
      parameters:
      - name: vehicle_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Vehicle Id
      - name: seat
        in: query
        required: false
        schema:
          anyOf:
          - enum:
            - left
            - right
            type: string
          - type: 'null'
          title: Seat
      - name: mirrored
        in: query
        required: false
        schema:
          anyOf:
          - type: boolean
          - type: 'null'
          title: Mirrored
      - name: backend
        in: query
        required: false
        schema:
          anyOf:
          - enum:
            - onnx
            - forest
            type: string
          - type: 'null'
          title: Backend
      - name: reference
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 200
            pattern: ^[^\x00-\x1f\x7f]+$
          - type: 'null'
          description: The sender's own, to find the recording by.
          title: Reference
        description: The sender's own, to find the recording by.
      - name: driver_id
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 128
            pattern: ^[^\x00-\x1f\x7f/]+$
          - type: 'null'
          description: Stands for all of it, over any assignment.
          title: Driver Id
        description: Stands for all of it, over any assignment.
      responses:
        '201':
          description: The answer, and a `Location` to DELETE
          content:
            application/sdp: {}
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      requestBody:
        required: true
        content:
          application/sdp:
            schema:
              type: string
  /drivers/{driver_id}/live:
    post:
      tags:
      - live
      summary: Publish
      description: Start a stream. It replaces the driver's last one. Past capacity the answer is 503.
      operationId: publish
      security:
      - HTTPBearer: []
      parameters:
      - name: driver_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Driver Id
      - name: seat
        in: query
        required: false
        schema:
          anyOf:
          - enum:
            - left
            - right
            type: string
          - type: 'null'
          title: Seat
      - name: mirrored
        in: query
        required: false
        schema:
          anyOf:
          - type: boolean
          - type: 'null'
          title: Mirrored
      - name: backend
        in: query
        required: false
        schema:
          anyOf:
          - enum:
            - onnx
            - forest
            type: string
          - type: 'null'
          title: Backend
      - name: reference
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 200
            pattern: ^[^\x00-\x1f\x7f]+$
          - type: 'null'
          description: The sender's own, to find the recording by.
          title: Reference
        description: The sender's own, to find the recording by.
      - name: vehicle_id
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 128
            pattern: ^[^\x00-\x1f\x7f/]+$
          - type: 'null'
          title: Vehicle Id
      responses:
        '201':
          description: The answer, and a `Location` to DELETE
          content:
            application/sdp: {}
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      requestBody:
        required: true
        content:
          application/sdp:
            schema:
              type: string
  /drivers/{driver_id}/live/{recording_id}:
    patch:
      tags:
      - live
      summary: Trickle
      description: 'Add ICE candidates. An ICE restart is refused with 422: start a new stream instead.'
      operationId: trickle
      security:
      - HTTPBearer: []
      parameters:
      - name: recording_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Recording Id
      - name: driver_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Driver Id
      responses:
        '204':
          description: Successful Response
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      requestBody:
        required: true
        content:
          application/trickle-ice-sdpfrag:
            schema:
              type: string
    delete:
      tags:
      - live
      summary: End Stream
      description: End a stream, on whichever gateway holds it. It answers once the results are final.
      operationId: end_stream
      security:
      - HTTPBearer: []
      parameters:
      - name: recording_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Recording Id
      - name: driver_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Driver Id
      responses:
        '200':
          description: Successful Response
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /vehicles/{vehicle_id}/live/{recording_id}:
    patch:
      tags:
      - live
      summary: Trickle By Vehicle
      description: 'Add ICE candidates. An ICE restart is refused with 422: start a new stream instead.'
      operationId: trickle_by_vehicle
      security:
      - HTTPBearer: []
      parameters:
      - name: recording_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Recording Id
      - name: vehicle_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Vehicle Id
      responses:
        '204':
          description: Successful Response
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      requestBody:
        required: true
        content:
          application/trickle-ice-sdpfrag:
            schema:
              type: string
    delete:
      tags:
      - live
      summary: End Stream By Vehicle
      description: End a stream, on whichever gateway holds it. It answers once the results are final.
      operationId: end_stream_by_vehicle
      security:
      - HTTPBearer: []
      parameters:
      - name: recording_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Recording Id
      - name: vehicle_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Vehicle Id
      responses:
        '200':
          description: Successful Response
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /drivers/{driver_id}/live/{recording_id}/calibration:
    post:
      tags:
      - live
      summary: Calibrate Stream
      description: Start a guided calibration. Its prompts and result go to the cab and to viewers.
      operationId: calibrate_stream
      security:
      - HTTPBearer: []
      parameters:
      - name: recording_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Recording Id
      - name: driver_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Driver Id
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Calibrate'
      responses:
        '202':
          description: Successful Response
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /vehicles/{vehicle_id}/live/{recording_id}/calibration:
    post:
      tags:
      - live
      summary: Calibrate Stream By Vehicle
      description: Start a guided calibration. Its prompts and result go to the cab and to viewers.
      operationId: calibrate_stream_by_vehicle
      security:
      - HTTPBearer: []
      parameters:
      - name: recording_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Recording Id
      - name: vehicle_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Vehicle Id
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Calibrate'
      responses:
        '202':
          description: Successful Response
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /live:
    get:
      tags:
      - live
      summary: List Streams
      description: Who is streaming now.
      operationId: list_streams
      security:
      - HTTPBearer: []
      parameters:
      - name: cursor
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 2000
          - type: 'null'
          title: Cursor
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
          title: Limit
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_LiveStream_'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /drivers/{driver_id}/watch:
    get:
      tags:
      - live
      summary: Watch
      description: The data channel's messages as server-sent events, from this stream and later ones.
      operationId: watch
      security:
      - HTTPBearer: []
      parameters:
      - name: driver_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Driver Id
      responses:
        '200':
          description: Successful Response
          content:
            text/event-stream: {}
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /vehicles/{vehicle_id}/watch:
    get:
      tags:
      - live
      summary: Watch By Vehicle
      description: The data channel's messages as server-sent events, from this stream and later ones.
      operationId: watch_by_vehicle
      security:
      - HTTPBearer: []
      parameters:
      - name: vehicle_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Vehicle Id
      responses:
        '200':
          description: Successful Response
          content:
            text/event-stream: {}
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /agents:
    get:
      tags:
      - agents
      summary: List Agents
      operationId: list_agents
      security:
      - HTTPBearer: []
      parameters:
      - name: status
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              enum:
              - ok
              - no_picture
              - stopped
              - no_face
              - too_dark
              - camera_blocked
              - frozen
              - standing
              - silent
              type: string
          - type: 'null'
          description: Only those with any of these
          title: Status
        description: Only those with any of these
      - name: unheard_seconds
        in: query
        required: false
        schema:
          type: number
          maximum: 1000000000.0
          minimum: 0
          description: Only those not heard for so long
          default: 0
          title: Unheard Seconds
        description: Only those not heard for so long
      - name: group
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              type: string
              maxLength: 128
              pattern: ^[^\x00-\x1f\x7f/]+$
            maxItems: 100
          - type: 'null'
          description: Only those in any of these groups
          title: Group
        description: Only those in any of these groups
      - name: cursor
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 2000
          - type: 'null'
          title: Cursor
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
          title: Limit
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_Agent_'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /vehicles/{vehicle_id}/agent:
    get:
      tags:
      - agents
      summary: Get Agent
      operationId: get_agent
      security:
      - HTTPBearer: []
      parameters:
      - name: vehicle_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Vehicle Id
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/LiveAgent'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    put:
      tags:
      - agents
      summary: Put Agent Report
      description: An agent tells its health and its newest decision.
      operationId: put_agent_report
      security:
      - HTTPBearer: []
      parameters:
      - name: vehicle_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Vehicle Id
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/AgentReport'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AgentReply'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /vehicles/{vehicle_id}/agent/setup:
    get:
      tags:
      - agents
      summary: Get Agent Setup
      description: What an agent needs for its alerts. The profile is for that estimator and seat.
      operationId: get_agent_setup
      security:
      - HTTPBearer: []
      parameters:
      - name: vehicle_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Vehicle Id
      - name: estimator
        in: query
        required: true
        schema:
          type: string
          maxLength: 80
          pattern: ^[\w.-]+$
          title: Estimator
      - name: seat
        in: query
        required: false
        schema:
          anyOf:
          - enum:
            - left
            - right
            type: string
          - type: 'null'
          title: Seat
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AgentSetup'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /assignments:
    post:
      tags:
      - assignments
      summary: Create Assignment
      description: Two drivers in one vehicle at once, or one driver in two, is refused with 409.
      operationId: create_assignment
      security:
      - HTTPBearer: []
      parameters:
      - name: wait
        in: query
        required: false
        schema:
          type: number
          maximum: 3600
          minimum: 0
          description: Seconds to wait for the work to end
          default: 10
          title: Wait
        description: Seconds to wait for the work to end
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewAssignment'
      responses:
        '201':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/MadeAssignment'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '200':
          description: The very same one is stored already
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Assignment'
    get:
      tags:
      - assignments
      summary: List Assignments
      description: Newest first. `from` and `to` find those that overlap that period.
      operationId: list_assignments
      security:
      - HTTPBearer: []
      parameters:
      - name: cursor
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 2000
          - type: 'null'
          title: Cursor
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
          title: Limit
      - name: reference
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              type: string
              maxLength: 200
              pattern: ^[^\x00-\x1f\x7f]+$
            maxItems: 100
          - type: 'null'
          title: Reference
      - name: driver_id
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              type: string
              maxLength: 128
              pattern: ^[^\x00-\x1f\x7f/]+$
            maxItems: 100
          - type: 'null'
          title: Driver Id
      - name: vehicle_id
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              type: string
              maxLength: 128
              pattern: ^[^\x00-\x1f\x7f/]+$
            maxItems: 100
          - type: 'null'
          title: Vehicle Id
      - name: group
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              type: string
              maxLength: 128
              pattern: ^[^\x00-\x1f\x7f/]+$
            maxItems: 100
          - type: 'null'
          description: Only those in any of these groups
          title: Group
        description: Only those in any of these groups
      - name: search
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 200
            pattern: ^[^\x00-\x1f\x7f]+$
          - type: 'null'
          description: Part of a reference, a driver's id or name, or a vehicle
          title: Search
        description: Part of a reference, a driver's id or name, or a vehicle
      - name: from
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            format: date-time
          - type: string
            format: date
          - type: 'null'
          description: A time, or a date in the fleet's time zone
          title: From
        description: A time, or a date in the fleet's time zone
      - name: to
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            format: date-time
          - type: string
            format: date
          - type: 'null'
          description: Likewise. The period ends just before it
          title: To
        description: Likewise. The period ends just before it
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_Assignment_'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /assignments.csv:
    get:
      tags:
      - assignments
      summary: Export Assignments
      description: Oldest first, each with its score.
      operationId: export_assignments
      security:
      - HTTPBearer: []
      parameters:
      - name: reference
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              type: string
              maxLength: 200
              pattern: ^[^\x00-\x1f\x7f]+$
            maxItems: 100
          - type: 'null'
          title: Reference
      - name: driver_id
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              type: string
              maxLength: 128
              pattern: ^[^\x00-\x1f\x7f/]+$
            maxItems: 100
          - type: 'null'
          title: Driver Id
      - name: vehicle_id
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              type: string
              maxLength: 128
              pattern: ^[^\x00-\x1f\x7f/]+$
            maxItems: 100
          - type: 'null'
          title: Vehicle Id
      - name: group
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              type: string
              maxLength: 128
              pattern: ^[^\x00-\x1f\x7f/]+$
            maxItems: 100
          - type: 'null'
          description: Only those in any of these groups
          title: Group
        description: Only those in any of these groups
      - name: search
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 200
            pattern: ^[^\x00-\x1f\x7f]+$
          - type: 'null'
          description: Part of a reference, a driver's id or name, or a vehicle
          title: Search
        description: Part of a reference, a driver's id or name, or a vehicle
      - name: from
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            format: date-time
          - type: string
            format: date
          - type: 'null'
          description: A time, or a date in the fleet's time zone
          title: From
        description: A time, or a date in the fleet's time zone
      - name: to
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            format: date-time
          - type: string
            format: date
          - type: 'null'
          description: Likewise. The period ends just before it
          title: To
        description: Likewise. The period ends just before it
      responses:
        '200':
          description: Successful Response
          content:
            text/csv: {}
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /assignments/{assignment_id}:
    get:
      tags:
      - assignments
      summary: Get Assignment
      operationId: get_assignment
      security:
      - HTTPBearer: []
      parameters:
      - name: assignment_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Assignment Id
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Assignment'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    patch:
      tags:
      - assignments
      summary: Correct Assignment
      operationId: correct_assignment
      security:
      - HTTPBearer: []
      parameters:
      - name: assignment_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Assignment Id
      - name: wait
        in: query
        required: false
        schema:
          type: number
          maximum: 3600
          minimum: 0
          description: Seconds to wait for the work to end
          default: 10
          title: Wait
        description: Seconds to wait for the work to end
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/AssignmentChange'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Assignment'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    delete:
      tags:
      - assignments
      summary: Delete Assignment
      description: Its time and its events become unassigned.
      operationId: delete_assignment
      security:
      - HTTPBearer: []
      parameters:
      - name: assignment_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Assignment Id
      - name: wait
        in: query
        required: false
        schema:
          type: number
          maximum: 3600
          minimum: 0
          description: Seconds to wait for the work to end
          default: 10
          title: Wait
        description: Seconds to wait for the work to end
      responses:
        '204':
          description: Successful Response
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /assignments/{assignment_id}/distraction:
    get:
      tags:
      - assignments
      summary: Get Assignment Distraction
      description: '`GET /events?assignment_id=` lists its events.'
      operationId: get_assignment_distraction
      security:
      - HTTPBearer: []
      parameters:
      - name: assignment_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Assignment Id
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AssignmentDistraction'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /assignments/import:
    post:
      tags:
      - assignments
      summary: Import Assignments
      description: A booking or dispatch system's CSV or .xlsx, as the whole body. A refusal stores nothing.
      operationId: import_assignments
      security:
      - HTTPBearer: []
      parameters:
      - name: timezone
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            pattern: ^[\w+/-]{1,64}$
          - type: 'null'
          description: Of times with no offset. By default the fleet's, or for telematics each vehicle's.
          title: Timezone
        description: Of times with no offset. By default the fleet's, or for telematics each vehicle's.
      - name: default_timezone
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            pattern: ^[\w+/-]{1,64}$
          - type: 'null'
          description: Likewise, but only where the fleet has set none.
          title: Default Timezone
        description: Likewise, but only where the fleet has set none.
      - name: day_first
        in: query
        required: false
        schema:
          anyOf:
          - type: boolean
          - type: 'null'
          description: For dates like 04/05/2026.
          title: Day First
        description: For dates like 04/05/2026.
      - name: column
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
            maxLength: 200
            pattern: ^[^\x00-\x1f\x7f]+$
          maxItems: 100
          description: '`NAME:TITLE`, such as `vehicle_id:Kennzeichen`. It is remembered for this header.'
          default: []
          title: Column
        description: '`NAME:TITLE`, such as `vehicle_id:Kennzeichen`. It is remembered for this header.'
      - name: similar_ids
        in: query
        required: false
        schema:
          anyOf:
          - enum:
            - same
            - different
            type: string
          - type: 'null'
          description: For a new id that differs from a known one only by letter case, spaces or dashes.
          title: Similar Ids
        description: For a new id that differs from a known one only by letter case, spaces or dashes.
      - name: sheet
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 200
            pattern: ^[^\x00-\x1f\x7f]+$
          - type: 'null'
          description: Of a workbook in which several have the columns.
          title: Sheet
        description: Of a workbook in which several have the columns.
      - name: preview
        in: query
        required: false
        schema:
          type: boolean
          description: Give the same answer, and store nothing.
          default: false
          title: Preview
        description: Give the same answer, and store nothing.
      - name: wait
        in: query
        required: false
        schema:
          type: number
          maximum: 3600
          minimum: 0
          description: Seconds to wait for the work to end
          default: 10
          title: Wait
        description: Seconds to wait for the work to end
      - name: driven
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
            maxLength: 200
            pattern: ^[^\x00-\x1f\x7f]+$
          maxItems: 100
          description: A status of a booking that takes place. It is remembered for this header.
          default: []
          title: Driven
        description: A status of a booking that takes place. It is remembered for this header.
      - name: cancelled
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
            maxLength: 200
            pattern: ^[^\x00-\x1f\x7f]+$
          maxItems: 100
          description: Likewise, of one that does not.
          default: []
          title: Cancelled
        description: Likewise, of one that does not.
      - name: references
        in: query
        required: false
        schema:
          anyOf:
          - enum:
            - unique
            - reused
            type: string
          - type: 'null'
          description: Whether a reference names one booking for good. It is remembered for this header.
          title: References
        description: Whether a reference names one booking for good. It is remembered for this header.
      - name: skip
        in: query
        required: false
        schema:
          type: array
          items:
            type: integer
          maxItems: 1000
          description: A line to leave out.
          default: []
          title: Skip
        description: A line to leave out.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Imported'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      requestBody:
        required: true
        content:
          text/csv:
            schema:
              type: string
          application/vnd.openxmlformats-officedocument.spreadsheetml.sheet:
            schema:
              type: string
  /drivers:
    get:
      tags:
      - drivers
      summary: List Drivers
      description: 'The ranked drivers, most distracted first, and then the flagged ones.


        By default over the 7 days that end with the fleet''s newest recording. With `group`, or a key

        that is held to groups, the ranks are among those drivers.'
      operationId: list_drivers
      security:
      - HTTPBearer: []
      parameters:
      - name: cursor
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 2000
          - type: 'null'
          title: Cursor
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
          title: Limit
      - name: search
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 200
            pattern: ^[^\x00-\x1f\x7f]+$
          - type: 'null'
          description: Part of an id or a name
          title: Search
        description: Part of an id or a name
      - name: driver_id
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              type: string
              maxLength: 128
              pattern: ^[^\x00-\x1f\x7f/]+$
            maxItems: 100
          - type: 'null'
          title: Driver Id
      - name: group
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              type: string
              maxLength: 128
              pattern: ^[^\x00-\x1f\x7f/]+$
            maxItems: 100
          - type: 'null'
          description: Only those in any of these groups
          title: Group
        description: Only those in any of these groups
      - name: retired
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              type: boolean
            maxItems: 100
          - type: 'null'
          description: By default false
          title: Retired
        description: By default false
      - name: order
        in: query
        required: false
        schema:
          enum:
          - rank
          - worsened
          type: string
          description: '`worsened`: the ranked who rose most since the period before'
          default: rank
          title: Order
        description: '`worsened`: the ranked who rose most since the period before'
      - name: from
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            format: date-time
          - type: string
            format: date
          - type: 'null'
          description: A time, or a date in the fleet's time zone
          title: From
        description: A time, or a date in the fleet's time zone
      - name: to
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            format: date-time
          - type: string
            format: date
          - type: 'null'
          description: Likewise. The period ends just before it
          title: To
        description: Likewise. The period ends just before it
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Ranking'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /drivers.csv:
    get:
      tags:
      - drivers
      summary: Export Ranking
      operationId: export_ranking
      security:
      - HTTPBearer: []
      parameters:
      - name: search
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 200
            pattern: ^[^\x00-\x1f\x7f]+$
          - type: 'null'
          description: Part of an id or a name
          title: Search
        description: Part of an id or a name
      - name: driver_id
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              type: string
              maxLength: 128
              pattern: ^[^\x00-\x1f\x7f/]+$
            maxItems: 100
          - type: 'null'
          title: Driver Id
      - name: group
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              type: string
              maxLength: 128
              pattern: ^[^\x00-\x1f\x7f/]+$
            maxItems: 100
          - type: 'null'
          description: Only those in any of these groups
          title: Group
        description: Only those in any of these groups
      - name: retired
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              type: boolean
            maxItems: 100
          - type: 'null'
          description: By default false
          title: Retired
        description: By default false
      - name: order
        in: query
        required: false
        schema:
          enum:
          - rank
          - worsened
          type: string
          description: '`worsened`: the ranked who rose most since the period before'
          default: rank
          title: Order
        description: '`worsened`: the ranked who rose most since the period before'
      - name: from
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            format: date-time
          - type: string
            format: date
          - type: 'null'
          description: A time, or a date in the fleet's time zone
          title: From
        description: A time, or a date in the fleet's time zone
      - name: to
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            format: date-time
          - type: string
            format: date
          - type: 'null'
          description: Likewise. The period ends just before it
          title: To
        description: Likewise. The period ends just before it
      responses:
        '200':
          description: Successful Response
          content:
            text/csv: {}
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /driver-highlights:
    get:
      tags:
      - drivers
      summary: Get Highlights
      description: The first five of `/drivers` in both of its orders, for the work of one request.
      operationId: get_highlights
      security:
      - HTTPBearer: []
      parameters:
      - name: group
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              type: string
              maxLength: 128
              pattern: ^[^\x00-\x1f\x7f/]+$
            maxItems: 100
          - type: 'null'
          description: Only those in any of these groups
          title: Group
        description: Only those in any of these groups
      - name: from
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            format: date-time
          - type: string
            format: date
          - type: 'null'
          description: A time, or a date in the fleet's time zone
          title: From
        description: A time, or a date in the fleet's time zone
      - name: to
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            format: date-time
          - type: string
            format: date
          - type: 'null'
          description: Likewise. The period ends just before it
          title: To
        description: Likewise. The period ends just before it
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Highlights'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /driver-names:
    get:
      tags:
      - drivers
      summary: List Driver Names
      description: Of those given, or of all, with the retired. It sums nothing, so it is quick.
      operationId: list_driver_names
      security:
      - HTTPBearer: []
      parameters:
      - name: driver_id
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              type: string
              maxLength: 128
              pattern: ^[^\x00-\x1f\x7f/]+$
            maxItems: 100
          - type: 'null'
          title: Driver Id
      - name: cursor
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 2000
          - type: 'null'
          title: Cursor
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 10000
          minimum: 1
          default: 1000
          title: Limit
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_DriverName_'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /drivers/{driver_id}:
    get:
      tags:
      - drivers
      summary: Get Driver
      description: Their line of the ranking.
      operationId: get_driver
      security:
      - HTTPBearer: []
      parameters:
      - name: driver_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Driver Id
      - name: from
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            format: date-time
          - type: string
            format: date
          - type: 'null'
          description: A time, or a date in the fleet's time zone
          title: From
        description: A time, or a date in the fleet's time zone
      - name: to
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            format: date-time
          - type: string
            format: date
          - type: 'null'
          description: Likewise. The period ends just before it
          title: To
        description: Likewise. The period ends just before it
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Driver'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    put:
      tags:
      - drivers
      summary: Put Driver
      operationId: put_driver
      security:
      - HTTPBearer: []
      parameters:
      - name: driver_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Driver Id
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/DriverDetails'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Driver'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    delete:
      tags:
      - drivers
      summary: Erase Driver
      description: Delete the driver with all their time, events, evidence, assignments and profiles.
      operationId: erase_driver
      security:
      - HTTPBearer: []
      parameters:
      - name: driver_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Driver Id
      - name: wait
        in: query
        required: false
        schema:
          type: number
          maximum: 3600
          minimum: 0
          description: Seconds to wait for the work to end
          default: 10
          title: Wait
        description: Seconds to wait for the work to end
      responses:
        '204':
          description: Successful Response
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /drivers/{driver_id}/holdings:
    get:
      tags:
      - drivers
      summary: Get Driver Holdings
      description: What erasing them would take.
      operationId: get_driver_holdings
      security:
      - HTTPBearer: []
      parameters:
      - name: driver_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Driver Id
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Holdings'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /drivers/{driver_id}/distraction:
    get:
      tags:
      - scores
      summary: Get Distraction
      description: By default over the 7 days that end with the driver's newest recording.
      operationId: get_distraction
      security:
      - HTTPBearer: []
      parameters:
      - name: driver_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Driver Id
      - name: from
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            format: date-time
          - type: string
            format: date
          - type: 'null'
          description: A time, or a date in the fleet's time zone
          title: From
        description: A time, or a date in the fleet's time zone
      - name: to
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            format: date-time
          - type: string
            format: date
          - type: 'null'
          description: Likewise. The period ends just before it
          title: To
        description: Likewise. The period ends just before it
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Distraction'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /vehicles/{vehicle_id}/distraction:
    get:
      tags:
      - scores
      summary: Get Vehicle Distraction
      description: As a driver's, whoever drove.
      operationId: get_vehicle_distraction
      security:
      - HTTPBearer: []
      parameters:
      - name: vehicle_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Vehicle Id
      - name: from
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            format: date-time
          - type: string
            format: date
          - type: 'null'
          description: A time, or a date in the fleet's time zone
          title: From
        description: A time, or a date in the fleet's time zone
      - name: to
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            format: date-time
          - type: string
            format: date
          - type: 'null'
          description: Likewise. The period ends just before it
          title: To
        description: Likewise. The period ends just before it
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/VehicleDistraction'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /vehicles/{vehicle_id}/unassigned:
    get:
      tags:
      - scores
      summary: List Unassigned
      description: 'The recorded periods that nobody is assigned to, oldest first, from all of its history.


        `GET /events?unassigned=true` lists their events.'
      operationId: list_unassigned
      security:
      - HTTPBearer: []
      parameters:
      - name: vehicle_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Vehicle Id
      - name: cursor
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 2000
          - type: 'null'
          title: Cursor
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
          title: Limit
      - name: from
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            format: date-time
          - type: string
            format: date
          - type: 'null'
          description: A time, or a date in the fleet's time zone
          title: From
        description: A time, or a date in the fleet's time zone
      - name: to
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            format: date-time
          - type: string
            format: date
          - type: 'null'
          description: Likewise. The period ends just before it
          title: To
        description: Likewise. The period ends just before it
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_Unassigned_'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /drivers/{driver_id}/figures:
    get:
      tags:
      - scores
      summary: Get Driver Figures
      operationId: get_driver_figures
      security:
      - HTTPBearer: []
      parameters:
      - name: driver_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Driver Id
      - name: from
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            format: date-time
          - type: string
            format: date
          - type: 'null'
          description: A time, or a date in the fleet's time zone
          title: From
        description: A time, or a date in the fleet's time zone
      - name: to
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            format: date-time
          - type: string
            format: date
          - type: 'null'
          description: Likewise. The period ends just before it
          title: To
        description: Likewise. The period ends just before it
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Figures'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /drivers/{driver_id}/series:
    get:
      tags:
      - scores
      summary: Get Series
      description: 'The score and figures of each hour, day, week or month. With no driving, the score
        is null.


        Weeks begin on Monday. By default it covers 7 days, 12 weeks or a year.'
      operationId: get_series
      security:
      - HTTPBearer: []
      parameters:
      - name: driver_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Driver Id
      - name: by
        in: query
        required: false
        schema:
          enum:
          - hour
          - day
          - week
          - month
          type: string
          default: day
          title: By
      - name: tz
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            pattern: ^[\w+/-]{1,64}$
          - type: 'null'
          description: Whose days; by default the fleet's
          title: Tz
        description: Whose days; by default the fleet's
      - name: figures
        in: query
        required: false
        schema:
          type: boolean
          description: Leaving them out is much quicker
          default: true
          title: Figures
        description: Leaving them out is much quicker
      - name: from
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            format: date-time
          - type: string
            format: date
          - type: 'null'
          description: A time, or a date in the fleet's time zone
          title: From
        description: A time, or a date in the fleet's time zone
      - name: to
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            format: date-time
          - type: string
            format: date
          - type: 'null'
          description: Likewise. The period ends just before it
          title: To
        description: Likewise. The period ends just before it
      - name: cursor
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 2000
          - type: 'null'
          title: Cursor
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 10000
          minimum: 1
          default: 1000
          title: Limit
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_Bucket_'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /vehicles/{vehicle_id}/series:
    get:
      tags:
      - scores
      summary: Get Vehicle Series
      description: As a driver's, whoever drove.
      operationId: get_vehicle_series
      security:
      - HTTPBearer: []
      parameters:
      - name: vehicle_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Vehicle Id
      - name: by
        in: query
        required: false
        schema:
          enum:
          - hour
          - day
          - week
          - month
          type: string
          default: day
          title: By
      - name: tz
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            pattern: ^[\w+/-]{1,64}$
          - type: 'null'
          description: Whose days; by default the fleet's
          title: Tz
        description: Whose days; by default the fleet's
      - name: figures
        in: query
        required: false
        schema:
          type: boolean
          description: Leaving them out is much quicker
          default: true
          title: Figures
        description: Leaving them out is much quicker
      - name: from
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            format: date-time
          - type: string
            format: date
          - type: 'null'
          description: A time, or a date in the fleet's time zone
          title: From
        description: A time, or a date in the fleet's time zone
      - name: to
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            format: date-time
          - type: string
            format: date
          - type: 'null'
          description: Likewise. The period ends just before it
          title: To
        description: Likewise. The period ends just before it
      - name: cursor
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 2000
          - type: 'null'
          title: Cursor
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 10000
          minimum: 1
          default: 1000
          title: Limit
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_Bucket_'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /events:
    get:
      tags:
      - events
      summary: List Events
      description: Newest first, without those that were withdrawn.
      operationId: list_events
      security:
      - HTTPBearer: []
      parameters:
      - name: driver_id
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              type: string
              maxLength: 128
              pattern: ^[^\x00-\x1f\x7f/]+$
            maxItems: 100
          - type: 'null'
          title: Driver Id
      - name: vehicle_id
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              type: string
              maxLength: 128
              pattern: ^[^\x00-\x1f\x7f/]+$
            maxItems: 100
          - type: 'null'
          title: Vehicle Id
      - name: type
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              enum:
              - long_glance
              - time_sharing
              - phone_glances
              - phone_in_hand
              - eyes_closed
              - drowsiness
              - driver_not_visible
              - camera_blocked
              - smoking
              - no_seat_belt
              type: string
            maxItems: 100
          - type: 'null'
          title: Type
      - name: severity
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              enum:
              - low
              - medium
              - high
              type: string
            maxItems: 100
          - type: 'null'
          title: Severity
      - name: review
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              enum:
              - confirmed
              - dismissed
              - coached
              - disputed
              - pending
              type: string
            maxItems: 100
          - type: 'null'
          title: Review
      - name: group
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              type: string
              maxLength: 128
              pattern: ^[^\x00-\x1f\x7f/]+$
            maxItems: 100
          - type: 'null'
          description: Only those in any of these groups
          title: Group
        description: Only those in any of these groups
      - name: assignment_id
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              type: string
              maxLength: 128
              pattern: ^[^\x00-\x1f\x7f/]+$
            maxItems: 100
          - type: 'null'
          title: Assignment Id
      - name: unassigned
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              type: boolean
            maxItems: 100
          - type: 'null'
          description: Whether it has no driver
          title: Unassigned
        description: Whether it has no driver
      - name: tentative
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              type: boolean
            maxItems: 100
          - type: 'null'
          description: Both by default, but false with `review=pending`
          title: Tentative
        description: Both by default, but false with `review=pending`
      - name: search
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 200
            pattern: ^[^\x00-\x1f\x7f]+$
          - type: 'null'
          description: Part of a driver's id or name, or of a vehicle's id
          title: Search
        description: Part of a driver's id or name, or of a vehicle's id
      - name: from
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            format: date-time
          - type: string
            format: date
          - type: 'null'
          description: A time, or a date in the fleet's time zone
          title: From
        description: A time, or a date in the fleet's time zone
      - name: to
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            format: date-time
          - type: string
            format: date
          - type: 'null'
          description: Likewise. The period ends just before it
          title: To
        description: Likewise. The period ends just before it
      - name: cursor
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 2000
          - type: 'null'
          title: Cursor
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
          title: Limit
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_Event_'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /events.csv:
    get:
      tags:
      - events
      summary: Export Events
      description: Oldest first. Text that a spreadsheet would run as a formula gets an apostrophe.
      operationId: export_events
      security:
      - HTTPBearer: []
      parameters:
      - name: driver_id
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              type: string
              maxLength: 128
              pattern: ^[^\x00-\x1f\x7f/]+$
            maxItems: 100
          - type: 'null'
          title: Driver Id
      - name: vehicle_id
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              type: string
              maxLength: 128
              pattern: ^[^\x00-\x1f\x7f/]+$
            maxItems: 100
          - type: 'null'
          title: Vehicle Id
      - name: type
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              enum:
              - long_glance
              - time_sharing
              - phone_glances
              - phone_in_hand
              - eyes_closed
              - drowsiness
              - driver_not_visible
              - camera_blocked
              - smoking
              - no_seat_belt
              type: string
            maxItems: 100
          - type: 'null'
          title: Type
      - name: severity
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              enum:
              - low
              - medium
              - high
              type: string
            maxItems: 100
          - type: 'null'
          title: Severity
      - name: review
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              enum:
              - confirmed
              - dismissed
              - coached
              - disputed
              - pending
              type: string
            maxItems: 100
          - type: 'null'
          title: Review
      - name: group
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              type: string
              maxLength: 128
              pattern: ^[^\x00-\x1f\x7f/]+$
            maxItems: 100
          - type: 'null'
          description: Only those in any of these groups
          title: Group
        description: Only those in any of these groups
      - name: assignment_id
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              type: string
              maxLength: 128
              pattern: ^[^\x00-\x1f\x7f/]+$
            maxItems: 100
          - type: 'null'
          title: Assignment Id
      - name: unassigned
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              type: boolean
            maxItems: 100
          - type: 'null'
          description: Whether it has no driver
          title: Unassigned
        description: Whether it has no driver
      - name: tentative
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              type: boolean
            maxItems: 100
          - type: 'null'
          description: Both by default, but false with `review=pending`
          title: Tentative
        description: Both by default, but false with `review=pending`
      - name: search
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 200
            pattern: ^[^\x00-\x1f\x7f]+$
          - type: 'null'
          description: Part of a driver's id or name, or of a vehicle's id
          title: Search
        description: Part of a driver's id or name, or of a vehicle's id
      - name: from
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            format: date-time
          - type: string
            format: date
          - type: 'null'
          description: A time, or a date in the fleet's time zone
          title: From
        description: A time, or a date in the fleet's time zone
      - name: to
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            format: date-time
          - type: string
            format: date
          - type: 'null'
          description: Likewise. The period ends just before it
          title: To
        description: Likewise. The period ends just before it
      responses:
        '200':
          description: Successful Response
          content:
            text/csv: {}
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /events/count:
    get:
      tags:
      - events
      summary: Count Events
      description: How many `GET /events` would list.
      operationId: count_events
      security:
      - HTTPBearer: []
      parameters:
      - name: driver_id
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              type: string
              maxLength: 128
              pattern: ^[^\x00-\x1f\x7f/]+$
            maxItems: 100
          - type: 'null'
          title: Driver Id
      - name: vehicle_id
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              type: string
              maxLength: 128
              pattern: ^[^\x00-\x1f\x7f/]+$
            maxItems: 100
          - type: 'null'
          title: Vehicle Id
      - name: type
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              enum:
              - long_glance
              - time_sharing
              - phone_glances
              - phone_in_hand
              - eyes_closed
              - drowsiness
              - driver_not_visible
              - camera_blocked
              - smoking
              - no_seat_belt
              type: string
            maxItems: 100
          - type: 'null'
          title: Type
      - name: severity
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              enum:
              - low
              - medium
              - high
              type: string
            maxItems: 100
          - type: 'null'
          title: Severity
      - name: review
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              enum:
              - confirmed
              - dismissed
              - coached
              - disputed
              - pending
              type: string
            maxItems: 100
          - type: 'null'
          title: Review
      - name: group
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              type: string
              maxLength: 128
              pattern: ^[^\x00-\x1f\x7f/]+$
            maxItems: 100
          - type: 'null'
          description: Only those in any of these groups
          title: Group
        description: Only those in any of these groups
      - name: assignment_id
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              type: string
              maxLength: 128
              pattern: ^[^\x00-\x1f\x7f/]+$
            maxItems: 100
          - type: 'null'
          title: Assignment Id
      - name: unassigned
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              type: boolean
            maxItems: 100
          - type: 'null'
          description: Whether it has no driver
          title: Unassigned
        description: Whether it has no driver
      - name: tentative
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              type: boolean
            maxItems: 100
          - type: 'null'
          description: Both by default, but false with `review=pending`
          title: Tentative
        description: Both by default, but false with `review=pending`
      - name: search
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 200
            pattern: ^[^\x00-\x1f\x7f]+$
          - type: 'null'
          description: Part of a driver's id or name, or of a vehicle's id
          title: Search
        description: Part of a driver's id or name, or of a vehicle's id
      - name: from
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            format: date-time
          - type: string
            format: date
          - type: 'null'
          description: A time, or a date in the fleet's time zone
          title: From
        description: A time, or a date in the fleet's time zone
      - name: to
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            format: date-time
          - type: string
            format: date
          - type: 'null'
          description: Likewise. The period ends just before it
          title: To
        description: Likewise. The period ends just before it
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Count'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /events/feed:
    get:
      tags:
      - events
      summary: Follow Events
      description: 'Each event again whenever it changes, withdrawals too. Keep `next`, and poll with
        it.


        An event that was erased comes as its id alone.'
      operationId: follow_events
      security:
      - HTTPBearer: []
      parameters:
      - name: cursor
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 2000
          - type: 'null'
          title: Cursor
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
          title: Limit
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Feed'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /events/{event_id}:
    get:
      tags:
      - events
      summary: Get Event
      operationId: get_event
      security:
      - HTTPBearer: []
      parameters:
      - name: event_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Event Id
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Event'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /events/{event_id}/still:
    get:
      tags:
      - events
      summary: Get Still
      operationId: get_still
      security:
      - HTTPBearer: []
      parameters:
      - name: event_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Event Id
      responses:
        '200':
          description: Successful Response
          content:
            image/jpeg: {}
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /events/{event_id}/clip:
    get:
      tags:
      - events
      summary: Get Clip
      operationId: get_clip
      security:
      - HTTPBearer: []
      parameters:
      - name: event_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Event Id
      responses:
        '200':
          description: Successful Response
          content:
            video/mp4: {}
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /events/{event_id}/strip:
    get:
      tags:
      - events
      summary: Get Strip
      description: A few small frames from before it to after it, with the gaze and the lids meanwhile.
      operationId: get_strip
      security:
      - HTTPBearer: []
      parameters:
      - name: event_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Event Id
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Strip'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /events/{event_id}/reviews:
    get:
      tags:
      - events
      summary: List Reviews
      description: Every verdict, oldest first, with those that were undone.
      operationId: list_reviews
      security:
      - HTTPBearer: []
      parameters:
      - name: event_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Event Id
      - name: cursor
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 2000
          - type: 'null'
          title: Cursor
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
          title: Limit
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_PastReview_'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /events/{event_id}/review:
    put:
      tags:
      - events
      summary: Review Event
      description: A dismissed event leaves the score. A disputed one stays in it, and keeps its evidence.
      operationId: review_event
      security:
      - HTTPBearer: []
      parameters:
      - name: event_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Event Id
      - name: if-match
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: The event's ETag. If it has changed since, the answer is 412
          title: If-Match
        description: The event's ETag. If it has changed since, the answer is 412
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Verdict'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Event'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    delete:
      tags:
      - events
      summary: Undo Review
      description: Undoes all of its verdicts, so that it waits for review again. The history keeps them.
      operationId: undo_review
      security:
      - HTTPBearer: []
      parameters:
      - name: event_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Event Id
      - name: if-match
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: The event's ETag. If it has changed since, the answer is 412
          title: If-Match
        description: The event's ETag. If it has changed since, the answer is 412
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Event'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /events/{event_id}/reviews/{review_id}:
    delete:
      tags:
      - events
      summary: Undo Verdict
      description: Undoes one verdict. The last of the others is then in force.
      operationId: undo_verdict
      security:
      - HTTPBearer: []
      parameters:
      - name: event_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Event Id
      - name: review_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Review Id
      - name: if-match
        in: header
        required: false
        schema:
          anyOf:
          - type: string
          - type: 'null'
          description: The event's ETag. If it has changed since, the answer is 412
          title: If-Match
        description: The event's ETag. If it has changed since, the answer is 412
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Event'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /spot-checks:
    get:
      tags:
      - events
      summary: List Spot Checks
      description: A random sample of refuted alarms and near misses, oldest first.
      operationId: list_spot_checks
      security:
      - HTTPBearer: []
      parameters:
      - name: pending
        in: query
        required: false
        schema:
          type: boolean
          default: true
          title: Pending
      - name: cursor
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 2000
          - type: 'null'
          title: Cursor
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
          title: Limit
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_Check_'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /spot-checks/{check_id}:
    put:
      tags:
      - events
      summary: Judge Spot Check
      operationId: judge_spot_check
      security:
      - HTTPBearer: []
      parameters:
      - name: check_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Check Id
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/CheckResult'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Check'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /recordings/{recording_id}/stills:
    get:
      tags:
      - events
      summary: List Stills
      description: Those of an alarm, or of a spot check. No other near miss is shown.
      operationId: list_stills
      security:
      - HTTPBearer: []
      parameters:
      - name: recording_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Recording Id
      - name: cursor
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 2000
          - type: 'null'
          title: Cursor
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
          title: Limit
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_Picture_'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /recordings/{recording_id}/stills/{t}:
    get:
      tags:
      - events
      summary: Get Recording Still
      operationId: get_recording_still
      security:
      - HTTPBearer: []
      parameters:
      - name: recording_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Recording Id
      - name: t
        in: path
        required: true
        schema:
          type: number
          title: T
      responses:
        '200':
          description: Successful Response
          content:
            image/jpeg: {}
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /accuracy:
    get:
      tags:
      - accuracy
      summary: Get Accuracy
      description: Confirmed, coached, `excused` and `wrong_driver` count as right, and `wrong` as wrong.
      operationId: get_accuracy
      security:
      - HTTPBearer: []
      parameters:
      - name: group
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              type: string
              maxLength: 128
              pattern: ^[^\x00-\x1f\x7f/]+$
            maxItems: 100
          - type: 'null'
          description: Only those in any of these groups
          title: Group
        description: Only those in any of these groups
      - name: from
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            format: date-time
          - type: string
            format: date
          - type: 'null'
          description: A time, or a date in the fleet's time zone
          title: From
        description: A time, or a date in the fleet's time zone
      - name: to
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            format: date-time
          - type: string
            format: date
          - type: 'null'
          description: Likewise. The period ends just before it
          title: To
        description: Likewise. The period ends just before it
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Accuracy'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /accuracy/outliers:
    get:
      tags:
      - accuracy
      summary: Get Outliers
      description: Only the cameras and drivers that stand out, which is quicker to work out.
      operationId: get_outliers
      security:
      - HTTPBearer: []
      parameters:
      - name: group
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              type: string
              maxLength: 128
              pattern: ^[^\x00-\x1f\x7f/]+$
            maxItems: 100
          - type: 'null'
          description: Only those in any of these groups
          title: Group
        description: Only those in any of these groups
      - name: from
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            format: date-time
          - type: string
            format: date
          - type: 'null'
          description: A time, or a date in the fleet's time zone
          title: From
        description: A time, or a date in the fleet's time zone
      - name: to
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            format: date-time
          - type: string
            format: date
          - type: 'null'
          description: Likewise. The period ends just before it
          title: To
        description: Likewise. The period ends just before it
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Outliers'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /alarms/summary:
    get:
      tags:
      - accuracy
      summary: Get Alarm Summary
      description: The verdicts on cameras' alarms. `GET /recordings?alarm_verdict=` lists the clips.
      operationId: get_alarm_summary
      security:
      - HTTPBearer: []
      parameters:
      - name: group
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              type: string
              maxLength: 128
              pattern: ^[^\x00-\x1f\x7f/]+$
            maxItems: 100
          - type: 'null'
          description: Only those in any of these groups
          title: Group
        description: Only those in any of these groups
      - name: from
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            format: date-time
          - type: string
            format: date
          - type: 'null'
          description: A time, or a date in the fleet's time zone
          title: From
        description: A time, or a date in the fleet's time zone
      - name: to
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            format: date-time
          - type: string
            format: date
          - type: 'null'
          description: Likewise. The period ends just before it
          title: To
        description: Likewise. The period ends just before it
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AlarmSummary'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /lessons:
    get:
      tags:
      - accuracy
      summary: List Lessons
      description: Those in force, oldest first.
      operationId: list_lessons
      security:
      - HTTPBearer: []
      parameters:
      - name: group
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              type: string
              maxLength: 128
              pattern: ^[^\x00-\x1f\x7f/]+$
            maxItems: 100
          - type: 'null'
          description: Only those in any of these groups
          title: Group
        description: Only those in any of these groups
      - name: cursor
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 2000
          - type: 'null'
          title: Cursor
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
          title: Limit
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_Lesson_'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /lessons/{event_id}:
    delete:
      tags:
      - accuracy
      summary: Forget Lesson
      description: The event stays dismissed. Those that it has held back are raised after all.
      operationId: forget_lesson
      security:
      - HTTPBearer: []
      parameters:
      - name: event_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Event Id
      responses:
        '204':
          description: Successful Response
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /models:
    get:
      tags:
      - agents
      summary: List Models
      description: The files of those that this gateway has. A model's own graph comes after its others.
      operationId: list_models
      security:
      - HTTPBearer: []
      parameters:
      - name: cursor
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 2000
          - type: 'null'
          title: Cursor
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
          title: Limit
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_ModelFile_'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /models/{name}:
    get:
      tags:
      - agents
      summary: Get Model File
      description: It takes a `Range`.
      operationId: get_model_file
      security:
      - HTTPBearer: []
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Name
      responses:
        '200':
          description: Successful Response
          content:
            application/octet-stream: {}
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /drivers/{driver_id}/links:
    post:
      tags:
      - links
      summary: Create Link
      operationId: create_link
      security:
      - HTTPBearer: []
      parameters:
      - name: driver_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Driver Id
      requestBody:
        content:
          application/json:
            schema:
              anyOf:
              - $ref: '#/components/schemas/NewLink'
              - type: 'null'
              title: Wanted
      responses:
        '201':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/LinkWithSecret'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    get:
      tags:
      - links
      summary: List Links
      description: Those that still work.
      operationId: list_links
      security:
      - HTTPBearer: []
      parameters:
      - name: driver_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Driver Id
      - name: cursor
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 2000
          - type: 'null'
          title: Cursor
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
          title: Limit
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_LinkInfo_'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /links/{link_id}:
    delete:
      tags:
      - links
      summary: Revoke Link
      operationId: revoke_link
      security:
      - HTTPBearer: []
      parameters:
      - name: link_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Link Id
      responses:
        '204':
          description: Successful Response
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /own:
    get:
      tags:
      - links
      summary: Get Holder
      description: This and the routes under it take a driver's link as their bearer token, and no key.
      operationId: get_holder
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Holder'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - HTTPBearer: []
  /own/distraction:
    get:
      tags:
      - links
      summary: Get Own Distraction
      operationId: get_own_distraction
      security:
      - HTTPBearer: []
      parameters:
      - name: from
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            format: date-time
          - type: string
            format: date
          - type: 'null'
          description: A time, or a date in the fleet's time zone
          title: From
        description: A time, or a date in the fleet's time zone
      - name: to
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            format: date-time
          - type: string
            format: date
          - type: 'null'
          description: Likewise. The period ends just before it
          title: To
        description: Likewise. The period ends just before it
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Scored'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /own/series:
    get:
      tags:
      - links
      summary: Get Own Series
      operationId: get_own_series
      security:
      - HTTPBearer: []
      parameters:
      - name: by
        in: query
        required: false
        schema:
          enum:
          - hour
          - day
          - week
          - month
          type: string
          default: day
          title: By
      - name: tz
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            pattern: ^[\w+/-]{1,64}$
          - type: 'null'
          description: Whose days; by default the fleet's
          title: Tz
        description: Whose days; by default the fleet's
      - name: figures
        in: query
        required: false
        schema:
          type: boolean
          description: Leaving them out is much quicker
          default: true
          title: Figures
        description: Leaving them out is much quicker
      - name: from
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            format: date-time
          - type: string
            format: date
          - type: 'null'
          description: A time, or a date in the fleet's time zone
          title: From
        description: A time, or a date in the fleet's time zone
      - name: to
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            format: date-time
          - type: string
            format: date
          - type: 'null'
          description: Likewise. The period ends just before it
          title: To
        description: Likewise. The period ends just before it
      - name: cursor
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 2000
          - type: 'null'
          title: Cursor
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 10000
          minimum: 1
          default: 1000
          title: Limit
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_Bucket_'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /own/events:
    get:
      tags:
      - links
      summary: List Own Events
      description: Newest first, without the tentative and the withdrawn.
      operationId: list_own_events
      security:
      - HTTPBearer: []
      parameters:
      - name: cursor
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 2000
          - type: 'null'
          title: Cursor
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
          title: Limit
      - name: from
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            format: date-time
          - type: string
            format: date
          - type: 'null'
          description: A time, or a date in the fleet's time zone
          title: From
        description: A time, or a date in the fleet's time zone
      - name: to
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            format: date-time
          - type: string
            format: date
          - type: 'null'
          description: Likewise. The period ends just before it
          title: To
        description: Likewise. The period ends just before it
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_OwnEvent_'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /own/events/{event_id}:
    get:
      tags:
      - links
      summary: Get Own Event
      operationId: get_own_event
      security:
      - HTTPBearer: []
      parameters:
      - name: event_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Event Id
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/OwnEvent'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /own/events/{event_id}/still:
    get:
      tags:
      - links
      summary: Get Own Still
      operationId: get_own_still
      security:
      - HTTPBearer: []
      parameters:
      - name: event_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Event Id
      responses:
        '200':
          description: Successful Response
          content:
            image/jpeg: {}
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /own/events/{event_id}/clip:
    get:
      tags:
      - links
      summary: Get Own Clip
      operationId: get_own_clip
      security:
      - HTTPBearer: []
      parameters:
      - name: event_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Event Id
      responses:
        '200':
          description: Successful Response
          content:
            video/mp4: {}
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /own/events/{event_id}/strip:
    get:
      tags:
      - links
      summary: Get Own Strip
      operationId: get_own_strip
      security:
      - HTTPBearer: []
      parameters:
      - name: event_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Event Id
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Strip'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /own/events/{event_id}/dispute:
    post:
      tags:
      - links
      summary: Dispute Event
      description: Contest it. It is `disputed`, and keeps its evidence, until the next verdict.
      operationId: dispute_event
      security:
      - HTTPBearer: []
      parameters:
      - name: event_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Event Id
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Dispute'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/OwnEvent'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /drivers/{driver_id}/coachings:
    post:
      tags:
      - coaching
      summary: Create Coaching
      description: Note a talk that has just been held. Its events get the verdict `coached`.
      operationId: create_coaching
      security:
      - HTTPBearer: []
      parameters:
      - name: driver_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Driver Id
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewCoaching'
      responses:
        '201':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Coaching'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    get:
      tags:
      - coaching
      summary: List Coachings
      description: Newest first, each with the driver's score before and after.
      operationId: list_coachings
      security:
      - HTTPBearer: []
      parameters:
      - name: driver_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Driver Id
      - name: cursor
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 2000
          - type: 'null'
          title: Cursor
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
          title: Limit
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_Coaching_'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /own/coachings:
    get:
      tags:
      - coaching
      summary: List Own Coachings
      operationId: list_own_coachings
      security:
      - HTTPBearer: []
      parameters:
      - name: cursor
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 2000
          - type: 'null'
          title: Cursor
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
          title: Limit
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_Coaching_'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /coachings/{coaching_id}:
    delete:
      tags:
      - coaching
      summary: Delete Coaching
      description: The verdicts `coached` that it gave are undone.
      operationId: delete_coaching
      security:
      - HTTPBearer: []
      parameters:
      - name: coaching_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Coaching Id
      responses:
        '204':
          description: Successful Response
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /drivers/{driver_id}/calibrations:
    post:
      tags:
      - profiles
      summary: Post Calibration
      description: Calibrate from a clip with 2 to 3 s on each zone. A useless one is refused with 422.
      operationId: post_calibration
      security:
      - HTTPBearer: []
      parameters:
      - name: driver_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Driver Id
      - name: wait
        in: query
        required: false
        schema:
          type: number
          maximum: 3600
          minimum: 0
          description: Seconds to wait for the work to end
          default: 120
          title: Wait
        description: Seconds to wait for the work to end
      responses:
        '201':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Calibration'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '202':
          description: Not ended within `wait`
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Calibration'
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              additionalProperties: false
              properties:
                video:
                  type: string
                  format: binary
                url:
                  type: string
                  description: 'In place of `video`: a link, which is fetched at once'
                seat:
                  title: Seat
                  enum:
                  - left
                  - right
                  type: string
                mirrored:
                  title: Mirrored
                  type: boolean
                backend:
                  title: Backend
                  enum:
                  - onnx
                  - forest
                  type: string
                reference:
                  description: The sender's own, to find the recording by.
                  title: Reference
                  maxLength: 200
                  pattern: ^[^\x00-\x1f\x7f]+$
                  type: string
                vehicle_id:
                  title: Vehicle Id
                  maxLength: 128
                  pattern: ^[^\x00-\x1f\x7f/]+$
                  type: string
                labels:
                  description: A CSV with `zone`, `start` and `end`.
                  format: binary
                  title: Labels
                  type: string
                classifier:
                  description: By default `forest` on the forest backend, and otherwise `default`.
                  title: Classifier
                  enum:
                  - default
                  - knn
                  - centroid
                  - tree
                  - forest
                  type: string
                min_ratio:
                  default: 1
                  minimum: 1
                  title: Min Ratio
                  type: number
              required:
              - labels
              title: CalibrationForm
              type: object
  /calibrations/{calibration_id}:
    get:
      tags:
      - profiles
      summary: Get Calibration
      operationId: get_calibration
      security:
      - HTTPBearer: []
      parameters:
      - name: calibration_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Calibration Id
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Calibration'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /drivers/{driver_id}/profiles:
    get:
      tags:
      - profiles
      summary: List Profiles
      description: Newest first. Each vehicle uses its newest, with what has been learned since.
      operationId: list_profiles
      security:
      - HTTPBearer: []
      parameters:
      - name: driver_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Driver Id
      - name: cursor
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 2000
          - type: 'null'
          title: Cursor
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
          title: Limit
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_ProfileSummary_'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    post:
      tags:
      - profiles
      summary: Import Profile
      description: Store a profile that was exported, or made by `gazeway calibrate`.
      operationId: import_profile
      security:
      - HTTPBearer: []
      parameters:
      - name: driver_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Driver Id
      - name: vehicle_id
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 128
            pattern: ^[^\x00-\x1f\x7f/]+$
          - type: 'null'
          title: Vehicle Id
      - name: wait
        in: query
        required: false
        schema:
          type: number
          maximum: 3600
          minimum: 0
          description: Seconds to wait for the work to end
          default: 10
          title: Wait
        description: Seconds to wait for the work to end
      responses:
        '201':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ProfileSummary'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ProfileFile'
  /profiles/{profile_id}:
    get:
      tags:
      - profiles
      summary: Get Profile
      operationId: get_profile
      security:
      - HTTPBearer: []
      parameters:
      - name: profile_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Profile Id
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ProfileSummary'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    delete:
      tags:
      - profiles
      summary: Delete Profile
      description: The one before it is used again. Results that it gave stay as they are.
      operationId: delete_profile
      security:
      - HTTPBearer: []
      parameters:
      - name: profile_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Profile Id
      responses:
        '204':
          description: Successful Response
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /profiles/{profile_id}/export:
    get:
      tags:
      - profiles
      summary: Export Profile
      operationId: export_profile
      security:
      - HTTPBearer: []
      parameters:
      - name: profile_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Profile Id
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ProfileFile'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /recordings/{recording_id}/video:
    get:
      tags:
      - privacy
      summary: Get Video
      description: The file as it was uploaded, while the fleet's `video_days` keep it.
      operationId: get_video
      security:
      - HTTPBearer: []
      parameters:
      - name: recording_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Recording Id
      responses:
        '200':
          description: Successful Response
          content:
            application/octet-stream: {}
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /drivers/{driver_id}/export:
    get:
      tags:
      - privacy
      summary: Export Driver
      description: All that is stored of a driver, as JSON and media files.
      operationId: export_driver
      security:
      - HTTPBearer: []
      parameters:
      - name: driver_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Driver Id
      responses:
        '200':
          description: Successful Response
          content:
            application/zip: {}
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /audit:
    get:
      tags:
      - privacy
      summary: List Audit
      description: Who saw evidence, exported, or changed a score or who sees it. Newest first.
      operationId: list_audit
      security:
      - HTTPBearer: []
      parameters:
      - name: action
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              type: string
              maxLength: 200
              pattern: ^[^\x00-\x1f\x7f]+$
            maxItems: 100
          - type: 'null'
          title: Action
      - name: subject
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              type: string
              maxLength: 128
              pattern: ^[^\x00-\x1f\x7f/]+$
            maxItems: 100
          - type: 'null'
          title: Subject
      - name: key_id
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              type: string
              maxLength: 128
              pattern: ^[^\x00-\x1f\x7f/]+$
            maxItems: 100
          - type: 'null'
          title: Key Id
      - name: key_name
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              type: string
              maxLength: 200
              pattern: ^[^\x00-\x1f\x7f]+$
            maxItems: 100
          - type: 'null'
          title: Key Name
      - name: search
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 200
            pattern: ^[^\x00-\x1f\x7f]+$
          - type: 'null'
          description: Part of an action, a key's name, a subject or its name
          title: Search
        description: Part of an action, a key's name, a subject or its name
      - name: cursor
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 2000
          - type: 'null'
          title: Cursor
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
          title: Limit
      - name: from
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            format: date-time
          - type: string
            format: date
          - type: 'null'
          description: A time, or a date in the fleet's time zone
          title: From
        description: A time, or a date in the fleet's time zone
      - name: to
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            format: date-time
          - type: string
            format: date
          - type: 'null'
          description: Likewise. The period ends just before it
          title: To
        description: Likewise. The period ends just before it
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_AuditEntry_'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /vehicles:
    get:
      tags:
      - vehicles
      summary: List Vehicles
      operationId: list_vehicles
      security:
      - HTTPBearer: []
      parameters:
      - name: search
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 200
            pattern: ^[^\x00-\x1f\x7f]+$
          - type: 'null'
          description: Part of an id
          title: Search
        description: Part of an id
      - name: group
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              type: string
              maxLength: 128
              pattern: ^[^\x00-\x1f\x7f/]+$
            maxItems: 100
          - type: 'null'
          description: Only those in any of these groups
          title: Group
        description: Only those in any of these groups
      - name: retired
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              type: boolean
            maxItems: 100
          - type: 'null'
          description: By default false
          title: Retired
        description: By default false
      - name: cursor
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 2000
          - type: 'null'
          title: Cursor
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
          title: Limit
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_Vehicle_'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /vehicles/{vehicle_id}:
    get:
      tags:
      - vehicles
      summary: Get Vehicle
      operationId: get_vehicle
      security:
      - HTTPBearer: []
      parameters:
      - name: vehicle_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Vehicle Id
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Vehicle'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    put:
      tags:
      - vehicles
      summary: Put Vehicle
      description: '`mirrored` and `backend` are for later recordings. The rest corrects earlier ones
        too.'
      operationId: put_vehicle
      security:
      - HTTPBearer: []
      parameters:
      - name: vehicle_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Vehicle Id
      - name: move_clips
        in: query
        required: false
        schema:
          type: boolean
          description: False if the cameras' clocks were really reset, so that earlier clips stay
          default: true
          title: Move Clips
        description: False if the cameras' clocks were really reset, so that earlier clips stay
      - name: wait
        in: query
        required: false
        schema:
          type: number
          maximum: 3600
          minimum: 0
          description: Seconds to wait for the work to end
          default: 10
          title: Wait
        description: Seconds to wait for the work to end
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/VehicleChange'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ChangedVehicle'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    delete:
      tags:
      - vehicles
      summary: Delete Vehicle
      description: Only one with no recordings, assignments, profiles or keys, such as a mistyped one.
      operationId: delete_vehicle
      security:
      - HTTPBearer: []
      parameters:
      - name: vehicle_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Vehicle Id
      responses:
        '204':
          description: Successful Response
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /vehicles/{vehicle_id}/preview:
    post:
      tags:
      - vehicles
      summary: Preview Vehicle
      description: What this change would move. It changes nothing.
      operationId: preview_vehicle
      security:
      - HTTPBearer: []
      parameters:
      - name: vehicle_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Vehicle Id
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/VehicleChange'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Moved'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /cameras:
    get:
      tags:
      - vehicles
      summary: List Cameras
      description: One for each vehicle, the most urgent first.
      operationId: list_cameras
      security:
      - HTTPBearer: []
      parameters:
      - name: vehicle_id
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              type: string
              maxLength: 128
              pattern: ^[^\x00-\x1f\x7f/]+$
            maxItems: 100
          - type: 'null'
          title: Vehicle Id
      - name: search
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 200
            pattern: ^[^\x00-\x1f\x7f]+$
          - type: 'null'
          description: Part of a vehicle's id
          title: Search
        description: Part of a vehicle's id
      - name: group
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              type: string
              maxLength: 128
              pattern: ^[^\x00-\x1f\x7f/]+$
            maxItems: 100
          - type: 'null'
          description: Only those in any of these groups
          title: Group
        description: Only those in any of these groups
      - name: retired
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              type: boolean
            maxItems: 100
          - type: 'null'
          description: By default false
          title: Retired
        description: By default false
      - name: trouble
        in: query
        required: false
        schema:
          type: boolean
          description: Without the `ok` and the `unused`
          default: false
          title: Trouble
        description: Without the `ok` and the `unused`
      - name: cursor
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 2000
          - type: 'null'
          title: Cursor
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 10000
          minimum: 1
          default: 1000
          title: Limit
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_CameraState_'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /telematics:
    post:
      tags:
      - vehicles
      summary: Post Telematics
      description: A CSV or .xlsx of any number of vehicles, or one's GPX or NMEA, as the whole body.
      operationId: post_telematics
      security:
      - HTTPBearer: []
      parameters:
      - name: timezone
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            pattern: ^[\w+/-]{1,64}$
          - type: 'null'
          description: Of times with no offset. By default the fleet's, or for telematics each vehicle's.
          title: Timezone
        description: Of times with no offset. By default the fleet's, or for telematics each vehicle's.
      - name: default_timezone
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            pattern: ^[\w+/-]{1,64}$
          - type: 'null'
          description: Likewise, but only where the fleet has set none.
          title: Default Timezone
        description: Likewise, but only where the fleet has set none.
      - name: day_first
        in: query
        required: false
        schema:
          anyOf:
          - type: boolean
          - type: 'null'
          description: For dates like 04/05/2026.
          title: Day First
        description: For dates like 04/05/2026.
      - name: column
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
            maxLength: 200
            pattern: ^[^\x00-\x1f\x7f]+$
          maxItems: 100
          description: '`NAME:TITLE`, such as `vehicle_id:Kennzeichen`. It is remembered for this header.'
          default: []
          title: Column
        description: '`NAME:TITLE`, such as `vehicle_id:Kennzeichen`. It is remembered for this header.'
      - name: similar_ids
        in: query
        required: false
        schema:
          anyOf:
          - enum:
            - same
            - different
            type: string
          - type: 'null'
          description: For a new id that differs from a known one only by letter case, spaces or dashes.
          title: Similar Ids
        description: For a new id that differs from a known one only by letter case, spaces or dashes.
      - name: sheet
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 200
            pattern: ^[^\x00-\x1f\x7f]+$
          - type: 'null'
          description: Of a workbook in which several have the columns.
          title: Sheet
        description: Of a workbook in which several have the columns.
      - name: preview
        in: query
        required: false
        schema:
          type: boolean
          description: Give the same answer, and store nothing.
          default: false
          title: Preview
        description: Give the same answer, and store nothing.
      - name: wait
        in: query
        required: false
        schema:
          type: number
          maximum: 3600
          minimum: 0
          description: Seconds to wait for the work to end
          default: 10
          title: Wait
        description: Seconds to wait for the work to end
      - name: unit
        in: query
        required: false
        schema:
          anyOf:
          - enum:
            - kmh
            - mph
            - mps
            - knots
            type: string
          - type: 'null'
          description: Of a column of speeds whose title names none.
          title: Unit
        description: Of a column of speeds whose title names none.
      - name: vehicle_id
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 128
            pattern: ^[^\x00-\x1f\x7f/]+$
          - type: 'null'
          description: For a file that names none.
          title: Vehicle Id
        description: For a file that names none.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Telematics'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      requestBody:
        required: true
        content:
          text/csv:
            schema:
              type: string
          application/vnd.openxmlformats-officedocument.spreadsheetml.sheet:
            schema:
              type: string
          application/gpx+xml:
            schema:
              type: string
          text/plain:
            schema:
              type: string
  /vehicles/{vehicle_id}/telematics:
    post:
      tags:
      - vehicles
      summary: Post Vehicle Telematics
      description: As `POST /telematics`. The rows of other vehicles are left out.
      operationId: post_vehicle_telematics
      security:
      - HTTPBearer: []
      parameters:
      - name: vehicle_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Vehicle Id
      - name: timezone
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            pattern: ^[\w+/-]{1,64}$
          - type: 'null'
          description: Of times with no offset. By default the fleet's, or for telematics each vehicle's.
          title: Timezone
        description: Of times with no offset. By default the fleet's, or for telematics each vehicle's.
      - name: default_timezone
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            pattern: ^[\w+/-]{1,64}$
          - type: 'null'
          description: Likewise, but only where the fleet has set none.
          title: Default Timezone
        description: Likewise, but only where the fleet has set none.
      - name: day_first
        in: query
        required: false
        schema:
          anyOf:
          - type: boolean
          - type: 'null'
          description: For dates like 04/05/2026.
          title: Day First
        description: For dates like 04/05/2026.
      - name: column
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
            maxLength: 200
            pattern: ^[^\x00-\x1f\x7f]+$
          maxItems: 100
          description: '`NAME:TITLE`, such as `vehicle_id:Kennzeichen`. It is remembered for this header.'
          default: []
          title: Column
        description: '`NAME:TITLE`, such as `vehicle_id:Kennzeichen`. It is remembered for this header.'
      - name: similar_ids
        in: query
        required: false
        schema:
          anyOf:
          - enum:
            - same
            - different
            type: string
          - type: 'null'
          description: For a new id that differs from a known one only by letter case, spaces or dashes.
          title: Similar Ids
        description: For a new id that differs from a known one only by letter case, spaces or dashes.
      - name: sheet
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 200
            pattern: ^[^\x00-\x1f\x7f]+$
          - type: 'null'
          description: Of a workbook in which several have the columns.
          title: Sheet
        description: Of a workbook in which several have the columns.
      - name: preview
        in: query
        required: false
        schema:
          type: boolean
          description: Give the same answer, and store nothing.
          default: false
          title: Preview
        description: Give the same answer, and store nothing.
      - name: wait
        in: query
        required: false
        schema:
          type: number
          maximum: 3600
          minimum: 0
          description: Seconds to wait for the work to end
          default: 10
          title: Wait
        description: Seconds to wait for the work to end
      - name: unit
        in: query
        required: false
        schema:
          anyOf:
          - enum:
            - kmh
            - mph
            - mps
            - knots
            type: string
          - type: 'null'
          description: Of a column of speeds whose title names none.
          title: Unit
        description: Of a column of speeds whose title names none.
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Telematics'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      requestBody:
        required: true
        content:
          text/csv:
            schema:
              type: string
          application/vnd.openxmlformats-officedocument.spreadsheetml.sheet:
            schema:
              type: string
          application/gpx+xml:
            schema:
              type: string
          text/plain:
            schema:
              type: string
    delete:
      tags:
      - vehicles
      summary: Delete Telematics
      description: That of each hour which the period touches.
      operationId: delete_telematics
      security:
      - HTTPBearer: []
      parameters:
      - name: vehicle_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Vehicle Id
      - name: wait
        in: query
        required: false
        schema:
          type: number
          maximum: 3600
          minimum: 0
          description: Seconds to wait for the work to end
          default: 10
          title: Wait
        description: Seconds to wait for the work to end
      - name: from
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            format: date-time
          - type: string
            format: date
          - type: 'null'
          description: A time, or a date in the fleet's time zone
          title: From
        description: A time, or a date in the fleet's time zone
      - name: to
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            format: date-time
          - type: string
            format: date
          - type: 'null'
          description: Likewise. The period ends just before it
          title: To
        description: Likewise. The period ends just before it
      responses:
        '204':
          description: Successful Response
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /groups:
    get:
      tags:
      - groups
      summary: List Groups
      operationId: list_groups
      security:
      - HTTPBearer: []
      parameters:
      - name: cursor
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 2000
          - type: 'null'
          title: Cursor
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
          title: Limit
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_Group_'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /groups/{group_id}:
    put:
      tags:
      - groups
      summary: Put Group
      description: Adds it, or gives it a name. Drivers and vehicles join through their own `groups`.
      operationId: put_group
      security:
      - HTTPBearer: []
      parameters:
      - name: group_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Group Id
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/GroupDetails'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Group'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    delete:
      tags:
      - groups
      summary: Delete Group
      description: Its drivers and vehicles stay. A key that is held to it alone then sees none of them.
      operationId: delete_group
      security:
      - HTTPBearer: []
      parameters:
      - name: group_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Group Id
      responses:
        '204':
          description: Successful Response
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /policy:
    get:
      tags:
      - fleet
      summary: Get Policy
      operationId: get_policy
      security:
      - HTTPBearer: []
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Policy'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    put:
      tags:
      - fleet
      summary: Put Policy
      description: Thresholds that are left out come from the preset.
      operationId: put_policy
      security:
      - HTTPBearer: []
      parameters:
      - name: rescore
        in: query
        required: false
        schema:
          type: boolean
          description: Apply it to the recordings so far too
          default: false
          title: Rescore
        description: Apply it to the recordings so far too
      - name: wait
        in: query
        required: false
        schema:
          type: number
          maximum: 3600
          minimum: 0
          description: Seconds to wait for the work to end
          default: 10
          title: Wait
        description: Seconds to wait for the work to end
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Policy'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Policy'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /policy/presets:
    get:
      tags:
      - fleet
      summary: List Presets
      operationId: list_presets
      security:
      - HTTPBearer: []
      parameters:
      - name: cursor
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 2000
          - type: 'null'
          title: Cursor
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
          title: Limit
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_Policy_'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /policy/thresholds:
    get:
      tags:
      - fleet
      summary: List Thresholds
      description: The fields of the policy that take one number.
      operationId: list_thresholds
      security:
      - HTTPBearer: []
      parameters:
      - name: cursor
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 2000
          - type: 'null'
          title: Cursor
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
          title: Limit
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_ThresholdInfo_'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /policy/event-types:
    get:
      tags:
      - fleet
      summary: List Event Types
      operationId: list_event_types
      security:
      - HTTPBearer: []
      parameters:
      - name: cursor
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 2000
          - type: 'null'
          title: Cursor
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
          title: Limit
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_EventTypeInfo_'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /zones:
    get:
      tags:
      - fleet
      summary: Get Zones
      operationId: get_zones
      security:
      - HTTPBearer: []
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ZoneSet'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    put:
      tags:
      - fleet
      summary: Put Zones
      description: The name of a built-in set, or the fleet's own.
      operationId: put_zones
      security:
      - HTTPBearer: []
      parameters:
      - name: rescore
        in: query
        required: false
        schema:
          type: boolean
          description: Apply it to the recordings so far too
          default: false
          title: Rescore
        description: Apply it to the recordings so far too
      - name: wait
        in: query
        required: false
        schema:
          type: number
          maximum: 3600
          minimum: 0
          description: Seconds to wait for the work to end
          default: 10
          title: Wait
        description: Seconds to wait for the work to end
      requestBody:
        required: true
        content:
          application/json:
            schema:
              anyOf:
              - $ref: '#/components/schemas/BuiltInZones'
              - $ref: '#/components/schemas/ZoneSet'
              title: Choice
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ZoneSet'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /zones/layout:
    get:
      tags:
      - fleet
      summary: Get Layout
      description: Where the zones lie in a typical cabin.
      operationId: get_layout
      security:
      - HTTPBearer: []
      parameters:
      - name: seat
        in: query
        required: false
        schema:
          enum:
          - left
          - right
          type: string
          default: left
          title: Seat
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/GazeMap'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /options:
    get:
      tags:
      - fleet
      summary: Get Options
      operationId: get_options
      security:
      - HTTPBearer: []
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Options'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    patch:
      tags:
      - fleet
      summary: Patch Options
      description: What is left out stays as it is. A `time_zone` or `seat` corrects earlier recordings.
      operationId: patch_options
      security:
      - HTTPBearer: []
      parameters:
      - name: move_clips
        in: query
        required: false
        schema:
          type: boolean
          description: False if the cameras' clocks were really reset, so that earlier clips stay
          default: true
          title: Move Clips
        description: False if the cameras' clocks were really reset, so that earlier clips stay
      - name: wait
        in: query
        required: false
        schema:
          type: number
          maximum: 3600
          minimum: 0
          description: Seconds to wait for the work to end
          default: 10
          title: Wait
        description: Seconds to wait for the work to end
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Options'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ChangedOptions'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /options/preview:
    post:
      tags:
      - fleet
      summary: Preview Options
      description: What would be deleted within a minute of this change, and what moved. It changes nothing.
      operationId: preview_options
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Options'
        required: true
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/OptionsPreview'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - HTTPBearer: []
  /me:
    get:
      tags:
      - fleet
      summary: Get Own Key
      operationId: get_own_key
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Key'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - HTTPBearer: []
  /keys:
    get:
      tags:
      - fleet
      summary: List Keys
      description: With those that have expired, and without people's sign-ins.
      operationId: list_keys
      security:
      - HTTPBearer: []
      parameters:
      - name: cursor
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 2000
          - type: 'null'
          title: Cursor
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
          title: Limit
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_Key_'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    post:
      tags:
      - fleet
      summary: Create Key
      operationId: create_key
      security:
      - HTTPBearer: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewKey'
      responses:
        '201':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/KeyWithSecret'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /keys/{key_id}:
    delete:
      tags:
      - fleet
      summary: Revoke Key
      operationId: revoke_key
      security:
      - HTTPBearer: []
      parameters:
      - name: key_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Key Id
      responses:
        '204':
          description: Successful Response
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /identity-provider:
    get:
      tags:
      - sign-in
      summary: Get Provider
      operationId: get_provider
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                anyOf:
                - $ref: '#/components/schemas/IdentityProvider'
                - type: 'null'
                title: Response Get Provider
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - HTTPBearer: []
    put:
      tags:
      - sign-in
      summary: Put Provider
      description: Any change signs all people out. Keys are not touched.
      operationId: put_provider
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewProvider'
        required: true
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/IdentityProvider'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - HTTPBearer: []
    delete:
      tags:
      - sign-in
      summary: Delete Provider
      description: It signs all people out.
      operationId: delete_provider
      responses:
        '204':
          description: Successful Response
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - HTTPBearer: []
  /sign-in:
    get:
      tags:
      - sign-in
      summary: Get Sign In
      description: Whether this fleet, or else the first one, has a provider. It needs no key.
      operationId: get_sign_in
      parameters:
      - name: fleet_id
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 128
            pattern: ^[^\x00-\x1f\x7f/]+$
          - type: 'null'
          title: Fleet Id
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                anyOf:
                - $ref: '#/components/schemas/Offer'
                - type: 'null'
                title: Response Get Sign In
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    post:
      tags:
      - sign-in
      summary: Start Sign In
      description: It needs no key.
      operationId: start_sign_in
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SignInStart'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Departure'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /sign-in/key:
    post:
      tags:
      - sign-in
      summary: Finish Sign In
      description: A key in the person's name, for the provider's `hours`. `GET /keys` does not list it.
      operationId: finish_sign_in
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SignInEnd'
        required: true
      responses:
        '201':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/KeyWithSecret'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /sign-out:
    post:
      tags:
      - sign-in
      summary: Sign Out
      description: Ends a person's sign-in. Any other key stays as it is.
      operationId: sign_out
      responses:
        '204':
          description: Successful Response
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - HTTPBearer: []
  /demo:
    post:
      tags:
      - fleet
      summary: Add Demo
      description: 'Add five drivers marked `synthetic`, with cars and rentals. They send no webhooks.


        They are scored within seconds, and some of their events are then reviewed.'
      operationId: add_demo
      responses:
        '202':
          description: Successful Response
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - HTTPBearer: []
    delete:
      tags:
      - fleet
      summary: Remove Demo
      operationId: remove_demo
      responses:
        '204':
          description: Successful Response
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - HTTPBearer: []
  /webhooks:
    post:
      tags:
      - webhooks
      summary: Create Webhook
      operationId: create_webhook
      security:
      - HTTPBearer: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewWebhook'
      callbacks:
        receive_message:
          '{$request.body#/url}':
            post:
              summary: Receive Message
              description: What Gazeway sends. Any 2xx acknowledges it.
              operationId: receive_message__request_body__url__post
              parameters:
              - name: webhook-id
                in: header
                required: true
                schema:
                  type: string
                  title: Webhook-Id
              - name: webhook-timestamp
                in: header
                required: true
                schema:
                  type: integer
                  title: Webhook-Timestamp
              - name: webhook-signature
                in: header
                required: true
                schema:
                  type: string
                  title: Webhook-Signature
              requestBody:
                required: true
                content:
                  application/json:
                    schema:
                      anyOf:
                      - $ref: '#/components/schemas/EventCreated'
                      - $ref: '#/components/schemas/EventRetracted'
                      - $ref: '#/components/schemas/RecordingEnded'
                      - $ref: '#/components/schemas/AssignmentScored'
                      title: Message
              responses:
                '204':
                  description: Successful Response
                default:
                  description: A failure
      responses:
        '201':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/WebhookWithSecret'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    get:
      tags:
      - webhooks
      summary: List Webhooks
      operationId: list_webhooks
      security:
      - HTTPBearer: []
      parameters:
      - name: cursor
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 2000
          - type: 'null'
          title: Cursor
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
          title: Limit
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_Webhook_'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /webhooks/{webhook_id}:
    get:
      tags:
      - webhooks
      summary: Get Webhook
      operationId: get_webhook
      security:
      - HTTPBearer: []
      parameters:
      - name: webhook_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Webhook Id
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Webhook'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    patch:
      tags:
      - webhooks
      summary: Change Webhook
      description: 'Enabling sends nothing old: replay what it missed.'
      operationId: change_webhook
      security:
      - HTTPBearer: []
      parameters:
      - name: webhook_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Webhook Id
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/WebhookChange'
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Webhook'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    delete:
      tags:
      - webhooks
      summary: Delete Webhook
      operationId: delete_webhook
      security:
      - HTTPBearer: []
      parameters:
      - name: webhook_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Webhook Id
      responses:
        '204':
          description: Successful Response
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /webhooks/{webhook_id}/rotate:
    post:
      tags:
      - webhooks
      summary: Rotate Secret
      description: Makes a new secret. During the overlap, a message is signed with the old one too.
      operationId: rotate_secret
      security:
      - HTTPBearer: []
      parameters:
      - name: webhook_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Webhook Id
      requestBody:
        content:
          application/json:
            schema:
              anyOf:
              - $ref: '#/components/schemas/Rotation'
              - type: 'null'
              title: Rotation
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/WebhookWithSecret'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /webhooks/{webhook_id}/old-secrets:
    delete:
      tags:
      - webhooks
      summary: End Overlap
      description: From now on only the newest secret signs.
      operationId: end_overlap
      security:
      - HTTPBearer: []
      parameters:
      - name: webhook_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Webhook Id
      responses:
        '204':
          description: Successful Response
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /webhooks/{webhook_id}/deliveries:
    get:
      tags:
      - webhooks
      summary: List Deliveries
      description: Newest first, for 30 days.
      operationId: list_deliveries
      security:
      - HTTPBearer: []
      parameters:
      - name: webhook_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Webhook Id
      - name: status
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              enum:
              - pending
              - delivered
              - failed
              type: string
            maxItems: 100
          - type: 'null'
          title: Status
      - name: type
        in: query
        required: false
        schema:
          anyOf:
          - type: array
            items:
              enum:
              - event.created
              - event.updated
              - event.retracted
              - recording.ended
              - assignment.ended
              - assignment.updated
              type: string
            maxItems: 100
          - type: 'null'
          title: Type
      - name: cursor
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            maxLength: 2000
          - type: 'null'
          title: Cursor
      - name: limit
        in: query
        required: false
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
          title: Limit
      - name: from
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            format: date-time
          - type: string
            format: date
          - type: 'null'
          description: A time, or a date in the fleet's time zone
          title: From
        description: A time, or a date in the fleet's time zone
      - name: to
        in: query
        required: false
        schema:
          anyOf:
          - type: string
            format: date-time
          - type: string
            format: date
          - type: 'null'
          description: Likewise. The period ends just before it
          title: To
        description: Likewise. The period ends just before it
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_Delivery_'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /webhooks/{webhook_id}/deliveries/{delivery_id}/replay:
    post:
      tags:
      - webhooks
      summary: Replay Delivery
      description: Sends one message again under the same `webhook-id`, whatever its status.
      operationId: replay_delivery
      security:
      - HTTPBearer: []
      parameters:
      - name: webhook_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Webhook Id
      - name: delivery_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Delivery Id
      responses:
        '202':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Delivery'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /webhooks/{webhook_id}/replay:
    post:
      tags:
      - webhooks
      summary: Replay Failed
      description: Sends the period's failed messages again, oldest first, each under its `webhook-id`.
      operationId: replay_failed
      security:
      - HTTPBearer: []
      parameters:
      - name: webhook_id
        in: path
        required: true
        schema:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Webhook Id
      requestBody:
        content:
          application/json:
            schema:
              anyOf:
              - $ref: '#/components/schemas/ReplayPeriod'
              - type: 'null'
              title: Period
      responses:
        '202':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Replay'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /healthz:
    get:
      tags:
      - health
      summary: Get Liveness
      operationId: get_liveness
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Health'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /readyz:
    get:
      tags:
      - health
      summary: Get Readiness
      description: 200 while the database answers. Every gateway loses the other parts at the same time.
      operationId: get_readiness
      responses:
        '200':
          description: Successful Response
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Readiness'
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /metrics:
    get:
      tags:
      - health
      summary: Get Metrics
      operationId: get_metrics
      responses:
        '200':
          description: Successful Response
          content:
            text/plain:
              schema:
                type: string
        default:
          description: Problem details (RFC 9457)
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
components:
  schemas:
    Accuracy:
      properties:
        items:
          items:
            $ref: '#/components/schemas/TypeRating'
          type: array
          title: Items
        overall:
          $ref: '#/components/schemas/Rating'
        vehicles:
          items:
            $ref: '#/components/schemas/OwnerRating'
          type: array
          title: Vehicles
          description: The 100 cameras with the most wrong events, of those with any verdict.
        drivers:
          items:
            $ref: '#/components/schemas/OwnerRating'
          type: array
          title: Drivers
          description: Likewise.
        weeks:
          items:
            $ref: '#/components/schemas/WeekRating'
          type: array
          title: Weeks
        confirmed_alarms:
          $ref: '#/components/schemas/Rating'
          description: By the verdicts on their events.
        refuted_alarms:
          $ref: '#/components/schemas/Rating'
          description: By spot checks.
        near_misses:
          $ref: '#/components/schemas/Rating'
          description: 'By spot checks: right if nothing had happened.'
      type: object
      required:
      - items
      - overall
      - vehicles
      - drivers
      - weeks
      - confirmed_alarms
      - refuted_alarms
      - near_misses
      title: Accuracy
    Activity:
      properties:
        analysing:
          type: integer
          title: Analysing
          description: Recordings that are queued or processing.
        rescoring:
          type: integer
          title: Rescoring
        last_seen:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Last Seen
          description: The end of the newest recording.
      type: object
      required:
      - analysing
      - rescoring
      - last_seen
      title: Activity
    Agent:
      properties:
        vehicle_id:
          type: string
          title: Vehicle Id
        status:
          type: string
          enum:
          - ok
          - no_picture
          - stopped
          - no_face
          - too_dark
          - camera_blocked
          - frozen
          - standing
          - silent
          title: Status
          description: What its camera shows, or `silent` if it has not reported for 90 s and did not
            stop.
        since:
          type: string
          format: date-time
          title: Since
        heard_at:
          type: string
          format: date-time
          title: Heard At
        health:
          $ref: '#/components/schemas/AgentHealth'
          description: As of then.
      type: object
      required:
      - vehicle_id
      - status
      - since
      - heard_at
      - health
      title: Agent
    AgentHealth:
      properties:
        version:
          type: string
          maxLength: 300
          pattern: ^[^\x00]*$
          title: Version
        source:
          type: string
          enum:
          - camera
          - files
          title: Source
        estimator:
          type: string
          maxLength: 80
          pattern: ^[\w.-]+$
          title: Estimator
        fps:
          anyOf:
          - type: number
            minimum: 0.0
          - type: 'null'
          title: Fps
          description: Frames of a camera watched in a second, lately. It should be 10.
        speed_known:
          type: boolean
          title: Speed Known
          default: false
        audible:
          anyOf:
          - type: boolean
          - type: 'null'
          title: Audible
          description: Whether its last alert could be played. False too if it has no player.
        clock_error:
          anyOf:
          - type: number
          - type: 'null'
          title: Clock Error
          description: Seconds by which the vehicle's own clock is ahead. Its recordings do not go by
            that.
        waiting_seconds:
          type: number
          minimum: 0.0
          title: Waiting Seconds
          description: Of observations that are still to be sent.
          default: 0
        spool_bytes:
          type: integer
          minimum: 0.0
          title: Spool Bytes
          default: 0
        lost_seconds:
          type: number
          minimum: 0.0
          title: Lost Seconds
          description: Of observations that were dropped, since the spool was made.
          default: 0
        problem:
          anyOf:
          - type: string
            maxLength: 300
            pattern: ^[^\x00]*$
          - type: 'null'
          title: Problem
          description: The last thing that went wrong, within the hour.
      type: object
      required:
      - version
      - source
      - estimator
      title: AgentHealth
    AgentReply:
      properties:
        time:
          type: number
          title: Time
          description: The server's, as Unix time.
        tag:
          type: string
          title: Tag
          description: That of the present setup.
      type: object
      required:
      - time
      - tag
      title: AgentReply
    AgentReport:
      properties:
        status:
          type: string
          enum:
          - ok
          - no_picture
          - stopped
          - no_face
          - too_dark
          - camera_blocked
          - frozen
          - standing
          title: Status
        health:
          $ref: '#/components/schemas/AgentHealth'
        state:
          anyOf:
          - $ref: '#/components/schemas/AgentState'
          - type: 'null'
      type: object
      required:
      - status
      - health
      title: AgentReport
    AgentSetup:
      properties:
        tag:
          type: string
          title: Tag
          description: It changes with all of this, except for what the profile learns.
          default: ''
        fleet_id:
          type: string
          title: Fleet Id
          default: ''
        policy:
          $ref: '#/components/schemas/Policy'
        zones:
          $ref: '#/components/schemas/ZoneSet'
          default:
            name: full
            zones:
            - kind: road
              name: road
              phone: false
            - kind: road
              name: far_windshield
              phone: false
            - kind: driving
              name: instrument_cluster
              phone: false
            - kind: driving
              name: rear_mirror
              phone: false
            - kind: driving
              name: left_mirror
              phone: false
            - kind: driving
              name: right_mirror
              phone: false
            - kind: driving
              name: left_window
              phone: false
            - kind: driving
              name: right_window
              phone: false
            - kind: distracting
              name: center_stack
              phone: false
            - kind: distracting
              name: lap
              phone: true
            - kind: distracting
              name: other
              phone: false
        stills:
          type: boolean
          title: Stills
          description: Whether the fleet keeps evidence.
          default: true
        seat:
          type: string
          enum:
          - left
          - right
          title: Seat
          default: left
        mirrored:
          type: boolean
          title: Mirrored
          default: false
        backend:
          type: string
          enum:
          - onnx
          - forest
          title: Backend
          default: onnx
        time_zone:
          anyOf:
          - type: string
          - type: 'null'
          title: Time Zone
          description: Of a recorder's clock, if the vehicle or the fleet has one.
        profile:
          anyOf:
          - $ref: '#/components/schemas/Profile'
          - type: 'null'
          description: Of whoever is assigned to the vehicle now.
        driver_tag:
          type: string
          title: Driver Tag
          description: It changes with the driver.
          default: ''
        profile_tag:
          type: string
          title: Profile Tag
          description: It changes with the driver, and with a calibration.
          default: ''
        batch_seconds:
          type: number
          minimum: 1.0
          title: Batch Seconds
          description: How much to gather before it is sent, if nothing happens.
          default: 300
        report_seconds:
          type: number
          minimum: 1.0
          title: Report Seconds
          description: Between reports, if nothing changes.
          default: 20
      type: object
      title: AgentSetup
      description: The defaults serve an agent that has never reached its server.
    AgentState:
      properties:
        seen:
          type: string
          maxLength: 2000
          contentEncoding: base64
          contentMediaType: application/octet-stream
          title: Seen
          description: Its observation, as a chunk.
        zone:
          type: string
          pattern: ^[a-z][a-z0-9_]{0,39}$
          title: Zone
        confidence:
          type: number
          maximum: 1.0
          minimum: 0.0
          title: Confidence
        reason:
          anyOf:
          - type: string
            pattern: ^[a-z][a-z0-9_]{0,39}$
          - type: 'null'
          title: Reason
        kind:
          anyOf:
          - type: string
            enum:
            - road
            - driving
            - distracting
          - type: 'null'
          title: Kind
        direction:
          anyOf:
          - $ref: '#/components/schemas/Angles'
          - type: 'null'
        alert:
          anyOf:
          - type: string
            pattern: ^[a-z][a-z0-9_]{0,39}$
          - type: 'null'
          title: Alert
          description: The type of the event.
        level:
          type: integer
          enum:
          - 1
          - 2
          - 3
          title: Level
          default: 1
        calibration:
          type: string
          enum:
          - provisional
          - learned
          - guided
          title: Calibration
      type: object
      required:
      - seen
      - zone
      - confidence
      - calibration
      title: AgentState
      description: The newest decision.
    Alarm:
      properties:
        type:
          type: string
          enum:
          - phone
          - smoking
          - seat_belt
          - fatigue
          - yawn
          - distraction
          title: Type
          description: What the camera claimed.
        verdict:
          anyOf:
          - type: string
            enum:
            - confirmed
            - refuted
            - unclear
          - type: 'null'
          title: Verdict
          description: What the picture shows, whatever the speed. Null until it has been analysed.
        reason:
          anyOf:
          - type: string
          - type: 'null'
          title: Reason
        event_ids:
          items:
            type: string
          type: array
          title: Event Ids
          description: Those behind it, which may have begun in the clip before. A slow car may have none.
      type: object
      required:
      - type
      - verdict
      - reason
      - event_ids
      title: Alarm
    AlarmCount:
      properties:
        type:
          type: string
          enum:
          - phone
          - smoking
          - seat_belt
          - fatigue
          - yawn
          - distraction
          title: Type
        confirmed:
          type: integer
          title: Confirmed
          default: 0
        refuted:
          type: integer
          title: Refuted
          default: 0
        unclear:
          type: integer
          title: Unclear
          default: 0
      type: object
      required:
      - type
      title: AlarmCount
    AlarmSummary:
      properties:
        items:
          items:
            $ref: '#/components/schemas/AlarmCount'
          type: array
          title: Items
        seconds:
          type: number
          title: Seconds
          description: Of all the clips that have a verdict.
        saved_seconds:
          type: number
          title: Saved Seconds
          description: Of the refuted ones, which nobody need watch.
      type: object
      required:
      - items
      - seconds
      - saved_seconds
      title: AlarmSummary
    Alert:
      properties:
        level:
          type: integer
          enum:
          - 1
          - 2
          - 3
          title: Level
        type:
          type: string
          enum:
          - long_glance
          - time_sharing
          - phone_glances
          - phone_in_hand
          - eyes_closed
          - drowsiness
          - driver_not_visible
          - camera_blocked
          - smoking
          - no_seat_belt
          title: Type
      type: object
      required:
      - level
      - type
      title: Alert
    Angles:
      prefixItems:
      - type: number
        title: Yaw
      - type: number
        title: Pitch
      type: array
      maxItems: 2
      minItems: 2
    Assignment:
      properties:
        id:
          type: string
          title: Id
        driver_id:
          type: string
          title: Driver Id
        vehicle_id:
          type: string
          title: Vehicle Id
        from:
          type: string
          format: date-time
          title: From
        to:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: To
        reference:
          anyOf:
          - type: string
          - type: 'null'
          title: Reference
      type: object
      required:
      - id
      - driver_id
      - vehicle_id
      - from
      - to
      - reference
      title: Assignment
    AssignmentChange:
      properties:
        driver_id:
          anyOf:
          - type: string
            maxLength: 128
            pattern: ^[^\x00-\x1f\x7f/]+$
          - type: 'null'
          title: Driver Id
        vehicle_id:
          anyOf:
          - type: string
            maxLength: 128
            pattern: ^[^\x00-\x1f\x7f/]+$
          - type: 'null'
          title: Vehicle Id
        from:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: From
        to:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: To
          description: Null opens it again.
        reference:
          anyOf:
          - type: string
            maxLength: 200
            pattern: ^[^\x00-\x1f\x7f]+$
          - type: 'null'
          title: Reference
      additionalProperties: false
      type: object
      title: AssignmentChange
      description: What is left out stays as it is.
    AssignmentDistraction:
      properties:
        from:
          type: string
          format: date-time
          title: From
        to:
          type: string
          format: date-time
          title: To
        score:
          anyOf:
          - type: integer
          - type: 'null'
          title: Score
          description: 0 attentive to 100. Null if the driver was never seen.
        score_interval:
          anyOf:
          - items:
              type: integer
            type: array
            maxItems: 2
            minItems: 2
          - type: 'null'
          title: Score Interval
          description: The low and high end of the scores that the evidence allows, at 90%.
        observed_seconds:
          type: number
          title: Observed Seconds
        provisional_seconds:
          type: number
          title: Provisional Seconds
          description: The part of `observed_seconds` from before the road centre was known.
        driven_seconds:
          type: number
          title: Driven Seconds
          description: 'Before a working camera that sends only alarms: by telematics, or else the assignments.'
        coverage:
          anyOf:
          - type: number
          - type: 'null'
          title: Coverage
        unknown_motion:
          type: boolean
          title: Unknown Motion
          description: The score rests mostly on time with no speed, so the car may have stood.
        factors:
          items:
            $ref: '#/components/schemas/Factor'
          type: array
          title: Factors
          description: They add up to the score.
        events:
          additionalProperties:
            type: integer
          type: object
          title: Events
        tentative_events:
          type: integer
          title: Tentative Events
          description: They are in neither `events` nor the score.
        assignment_id:
          type: string
          title: Assignment Id
        reference:
          anyOf:
          - type: string
          - type: 'null'
          title: Reference
        driver_id:
          type: string
          title: Driver Id
        vehicle_id:
          type: string
          title: Vehicle Id
        alarm_camera:
          anyOf:
          - type: string
            enum:
            - working
            - silent
          - type: 'null'
          title: Alarm Camera
          description: Of one that sends only alarms. While it is `silent`, their lack says nothing.
        now:
          anyOf:
          - $ref: '#/components/schemas/State'
          - type: 'null'
          description: Null unless it lasts and a stream is live.
      type: object
      required:
      - from
      - to
      - score
      - score_interval
      - observed_seconds
      - provisional_seconds
      - driven_seconds
      - coverage
      - unknown_motion
      - factors
      - events
      - tentative_events
      - assignment_id
      - reference
      - driver_id
      - vehicle_id
      - alarm_camera
      title: AssignmentDistraction
    AssignmentScore:
      properties:
        from:
          type: string
          format: date-time
          title: From
        to:
          type: string
          format: date-time
          title: To
        score:
          anyOf:
          - type: integer
          - type: 'null'
          title: Score
          description: 0 attentive to 100. Null if the driver was never seen.
        score_interval:
          anyOf:
          - items:
              type: integer
            type: array
            maxItems: 2
            minItems: 2
          - type: 'null'
          title: Score Interval
          description: The low and high end of the scores that the evidence allows, at 90%.
        observed_seconds:
          type: number
          title: Observed Seconds
        provisional_seconds:
          type: number
          title: Provisional Seconds
          description: The part of `observed_seconds` from before the road centre was known.
        driven_seconds:
          type: number
          title: Driven Seconds
          description: 'Before a working camera that sends only alarms: by telematics, or else the assignments.'
        coverage:
          anyOf:
          - type: number
          - type: 'null'
          title: Coverage
        unknown_motion:
          type: boolean
          title: Unknown Motion
          description: The score rests mostly on time with no speed, so the car may have stood.
        factors:
          items:
            $ref: '#/components/schemas/Factor'
          type: array
          title: Factors
          description: They add up to the score.
        events:
          additionalProperties:
            type: integer
          type: object
          title: Events
        tentative_events:
          type: integer
          title: Tentative Events
          description: They are in neither `events` nor the score.
        assignment_id:
          type: string
          title: Assignment Id
        reference:
          anyOf:
          - type: string
          - type: 'null'
          title: Reference
        driver_id:
          type: string
          title: Driver Id
        vehicle_id:
          type: string
          title: Vehicle Id
        alarm_camera:
          anyOf:
          - type: string
            enum:
            - working
            - silent
          - type: 'null'
          title: Alarm Camera
          description: Of one that sends only alarms. While it is `silent`, their lack says nothing.
      type: object
      required:
      - from
      - to
      - score
      - score_interval
      - observed_seconds
      - provisional_seconds
      - driven_seconds
      - coverage
      - unknown_motion
      - factors
      - events
      - tentative_events
      - assignment_id
      - reference
      - driver_id
      - vehicle_id
      - alarm_camera
      title: AssignmentScore
      description: While it lasts, `to` is the end of its newest recording.
    AssignmentScored:
      properties:
        type:
          type: string
          enum:
          - assignment.ended
          - assignment.updated
          title: Type
        timestamp:
          type: string
          format: date-time
          title: Timestamp
        data:
          $ref: '#/components/schemas/AssignmentScore'
      type: object
      required:
      - type
      - timestamp
      - data
      title: AssignmentScored
    Attempt:
      properties:
        at:
          type: string
          format: date-time
          title: At
        status:
          anyOf:
          - type: integer
          - type: 'null'
          title: Status
        error:
          anyOf:
          - type: string
          - type: 'null'
          title: Error
      type: object
      required:
      - at
      - status
      - error
      title: Attempt
    AuditEntry:
      properties:
        id:
          type: string
          title: Id
        at:
          type: string
          format: date-time
          title: At
        key_id:
          type: string
          title: Key Id
        key_name:
          type: string
          title: Key Name
        action:
          type: string
          title: Action
        subject:
          anyOf:
          - type: string
          - type: 'null'
          title: Subject
          description: The id of what it was done to.
        details:
          anyOf:
          - additionalProperties: true
            type: object
          - type: 'null'
          title: Details
          description: Of a change, its `before` and `after`. Null once a driver whom they name is erased.
      type: object
      required:
      - id
      - at
      - key_id
      - key_name
      - action
      - subject
      - details
      title: AuditEntry
    Booking:
      properties:
        driver_id:
          anyOf:
          - type: string
          - type: 'null'
          title: Driver Id
        vehicle_id:
          anyOf:
          - type: string
          - type: 'null'
          title: Vehicle Id
        from:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: From
        to:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: To
        reference:
          anyOf:
          - type: string
          - type: 'null'
          title: Reference
      type: object
      required:
      - driver_id
      - vehicle_id
      - from
      - to
      - reference
      title: Booking
      description: Of a row that is cancelled or skipped, only what was read.
    Box:
      prefixItems:
      - type: number
        title: X
      - type: number
        title: Y
      - type: number
        title: Size
      type: array
      maxItems: 3
      minItems: 3
    Bucket:
      properties:
        from:
          type: string
          format: date-time
          title: From
        to:
          type: string
          format: date-time
          title: To
        score:
          anyOf:
          - type: integer
          - type: 'null'
          title: Score
          description: 0 attentive to 100. Null if the driver was never seen.
        score_interval:
          anyOf:
          - items:
              type: integer
            type: array
            maxItems: 2
            minItems: 2
          - type: 'null'
          title: Score Interval
          description: The low and high end of the scores that the evidence allows, at 90%.
        observed_seconds:
          type: number
          title: Observed Seconds
        provisional_seconds:
          type: number
          title: Provisional Seconds
          description: The part of `observed_seconds` from before the road centre was known.
        driven_seconds:
          type: number
          title: Driven Seconds
          description: 'Before a working camera that sends only alarms: by telematics, or else the assignments.'
        coverage:
          anyOf:
          - type: number
          - type: 'null'
          title: Coverage
        unknown_motion:
          type: boolean
          title: Unknown Motion
          description: The score rests mostly on time with no speed, so the car may have stood.
        factors:
          items:
            $ref: '#/components/schemas/Factor'
          type: array
          title: Factors
          description: They add up to the score.
        events:
          additionalProperties:
            type: integer
          type: object
          title: Events
        tentative_events:
          type: integer
          title: Tentative Events
          description: They are in neither `events` nor the score.
        figures:
          anyOf:
          - $ref: '#/components/schemas/Figures'
          - type: 'null'
          description: Null with `figures=false`.
      type: object
      required:
      - from
      - to
      - score
      - score_interval
      - observed_seconds
      - provisional_seconds
      - driven_seconds
      - coverage
      - unknown_motion
      - factors
      - events
      - tentative_events
      title: Bucket
    BuiltInZones:
      properties:
        name:
          type: string
          enum:
          - full
          - six
          - seven
          title: Name
      additionalProperties: false
      type: object
      required:
      - name
      title: BuiltInZones
    Calibrate:
      properties:
        type:
          type: string
          const: calibrate
          title: Type
          default: calibrate
        zones:
          anyOf:
          - items:
              type: string
              pattern: ^[a-z][a-z0-9_]{0,39}$
            type: array
            maxItems: 48
            minItems: 1
          - type: 'null'
          title: Zones
          description: By default, all of the fleet's.
        redo:
          type: boolean
          title: Redo
          description: Keep the other zones from this stream's last try.
          default: false
        lead_seconds:
          type: number
          maximum: 10.0
          minimum: 0.3
          title: Lead Seconds
          description: Between a prompt and the start of its measuring.
          default: 2
        seconds:
          type: number
          maximum: 10.0
          minimum: 1.0
          title: Seconds
          default: 2.5
      additionalProperties: false
      type: object
      title: Calibrate
    Calibration:
      properties:
        id:
          type: string
          title: Id
        status:
          type: string
          enum:
          - queued
          - processing
          - live
          - done
          - failed
          title: Status
        error:
          anyOf:
          - type: string
          - type: 'null'
          title: Error
        profile:
          anyOf:
          - $ref: '#/components/schemas/ProfileSummary'
          - type: 'null'
        quality:
          anyOf:
          - $ref: '#/components/schemas/Quality'
          - type: 'null'
      type: object
      required:
      - id
      - status
      - error
      - profile
      - quality
      title: Calibration
    CameraPlace:
      properties:
        yaw:
          type: number
          maximum: 50.0
          minimum: -50.0
          title: Yaw
        pitch:
          type: number
          maximum: 35.0
          minimum: -35.0
          title: Pitch
      additionalProperties: false
      type: object
      required:
      - yaw
      - pitch
      title: CameraPlace
      description: Where the driver sees the camera, in degrees right of and above the road ahead.
    CameraState:
      properties:
        vehicle_id:
          type: string
          title: Vehicle Id
        status:
          type: string
          enum:
          - blocked
          - no_picture
          - wrong_seat
          - badly_aimed
          - too_dark
          - no_face
          - silent
          - ok
          - unused
          title: Status
          description: '`silent` is an agent that is, or no recording from the last 7 days. `badly_aimed`
            is a

            `coverage` under the fleet''s `min_ranked_coverage`, and `blocked` the same with a covered
            lens.

            `wrong_seat` is a belt in its clips that `seat` and `mirrored` would put on the other side.

            Any other trouble is what its agent reports now.'
        coverage:
          anyOf:
          - type: number
          - type: 'null'
          title: Coverage
          description: The share of its last ten minutes on the move in which it saw the driver.
        heard_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Heard At
          description: The end of its newest scored time, or its agent's last report.
        agent:
          type: boolean
          title: Agent
      type: object
      required:
      - vehicle_id
      - status
      - coverage
      - heard_at
      - agent
      title: CameraState
    CardFile:
      properties:
        seat:
          anyOf:
          - type: string
            enum:
            - left
            - right
          - type: 'null'
          title: Seat
        mirrored:
          anyOf:
          - type: boolean
          - type: 'null'
          title: Mirrored
        backend:
          anyOf:
          - type: string
            enum:
            - onnx
            - forest
          - type: 'null'
          title: Backend
        reference:
          anyOf:
          - type: string
            maxLength: 200
            pattern: ^[^\x00-\x1f\x7f]+$
          - type: 'null'
          title: Reference
          description: The sender's own, to find the recording by.
        driver_id:
          anyOf:
          - type: string
            maxLength: 128
            pattern: ^[^\x00-\x1f\x7f/]+$
          - type: 'null'
          title: Driver Id
          description: Stands for all of it, over any assignment.
        vehicle_id:
          anyOf:
          - type: string
            maxLength: 128
            pattern: ^[^\x00-\x1f\x7f/]+$
          - type: 'null'
          title: Vehicle Id
        file_name:
          type: string
          maxLength: 200
          pattern: ^[^\x00-\x1f\x7f]+$
          title: File Name
        size:
          type: integer
          exclusiveMinimum: 0.0
          title: Size
        claims:
          anyOf:
          - $ref: '#/components/schemas/Claims'
          - type: 'null'
          description: What each source says of its start, so that a later change of zone can move it.
        started_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Started At
          description: In place of `claims`, from a sender that has worked it out.
        dated_by:
          type: string
          enum:
          - gps
          - clock
          title: Dated By
          description: Where `started_at` comes from. GPS in the video beats a clock.
          default: clock
        triggered:
          type: boolean
          title: Triggered
          default: false
        alarm:
          anyOf:
          - type: string
            enum:
            - phone
            - smoking
            - seat_belt
            - fatigue
            - yawn
            - distraction
          - type: 'null'
          title: Alarm
        speeds:
          anyOf:
          - $ref: '#/components/schemas/Speeds'
          - type: 'null'
          description: From the camera's own GPS, with `times` in seconds of the clip.
        dry_run:
          type: boolean
          title: Dry Run
          default: false
      additionalProperties: false
      type: object
      required:
      - file_name
      - size
      title: CardFile
    CardListing:
      properties:
        files:
          patternProperties:
            ^[^/\x00][^\x00]*$:
              type: integer
              minimum: 0.0
          propertyNames:
            maxLength: 1000
          type: object
          maxProperties: 30000
          title: Files
          description: Each one's size, by its path from the card's top with forward slashes.
        facts:
          items:
            type: string
          type: array
          maxItems: 60000
          title: Facts
          description: All that `POST /cards/readings` has answered for this card.
          default: []
        only:
          items:
            type: string
            maxLength: 1000
            pattern: ^[^/\x00][^\x00]*$
          type: array
          maxItems: 30000
          title: Only
          description: Plan just these, as the cabin's drives, whatever their names say.
          default: []
        vehicle_id:
          anyOf:
          - type: string
            maxLength: 128
            pattern: ^[^\x00-\x1f\x7f/]+$
          - type: 'null'
          title: Vehicle Id
        time_zone:
          anyOf:
          - type: string
          - type: 'null'
          title: Time Zone
          description: Of the camera's clock. By default it is the vehicle's or the fleet's.
        local_zone:
          anyOf:
          - type: string
            pattern: ^[\w+/-]{1,64}$
          - type: 'null'
          title: Local Zone
          description: The sender's own, which is the guess while none of those is known.
        alarm:
          anyOf:
          - type: string
            enum:
            - phone
            - smoking
            - seat_belt
            - fatigue
            - yawn
            - distraction
          - type: 'null'
          title: Alarm
          description: Of every clip. By default each has the kind that its name or folder gives, if any.
      additionalProperties: false
      type: object
      required:
      - files
      title: CardListing
    CardPlan:
      properties:
        wanted:
          items:
            $ref: '#/components/schemas/Pieces'
          type: array
          title: Wanted
          description: 'While there are any: post each to `/cards/readings`, and ask again with the facts.'
        videos:
          items:
            $ref: '#/components/schemas/PlannedFile'
          type: array
          title: Videos
          description: Once nothing is wanted.
      type: object
      required:
      - wanted
      - videos
      title: CardPlan
    ChangedOptions:
      properties:
        evidence:
          type: string
          enum:
          - 'off'
          - still
          - clip
          title: Evidence
          description: What is kept of the video for each event. Both `still` and `clip` keep near misses
            too.
          default: still
        evidence_days:
          type: number
          maximum: 3650.0
          exclusiveMinimum: 0.0
          title: Evidence Days
          default: 30
        video_days:
          type: number
          maximum: 3650.0
          minimum: 0.0
          title: Video Days
          description: From its upload. With 0, video is deleted as soon as it has been analysed.
          default: 0
        observation_days:
          type: number
          maximum: 3650.0
          exclusiveMinimum: 0.0
          title: Observation Days
          description: After this a recording keeps its results, but has no frames and cannot be rescored.
          default: 90
        landmark_days:
          type: number
          maximum: 3650.0
          exclusiveMinimum: 0.0
          title: Landmark Days
          description: For the face landmarks among the forest backend's observations.
          default: 30
        event_days:
          anyOf:
          - type: number
            maximum: 3650.0
            exclusiveMinimum: 0.0
          - type: 'null'
          title: Event Days
          description: Then a recording goes with its events and its part of every score. Null keeps them.
        positions:
          type: boolean
          title: Positions
          description: Keep where each event happened. No other position is ever kept.
          default: false
        seat:
          type: string
          enum:
          - left
          - right
          title: Seat
          description: The driver's, in each vehicle that has none of its own.
          default: left
        spot_check_share:
          type: number
          maximum: 1.0
          minimum: 0.0
          title: Spot Check Share
          description: Of refuted alarms and of recordings with a near miss, the share that goes to review.
          default: 0.02
        min_ranked_seconds:
          type: number
          maximum: 604800.0
          minimum: 1.0
          title: Min Ranked Seconds
          description: A driver observed for less is flagged instead of ranked.
          default: 300
        min_ranked_coverage:
          type: number
          maximum: 1.0
          minimum: 0.0
          title: Min Ranked Coverage
          default: 0.7
        time_zone:
          type: string
          title: Time Zone
          description: An IANA name. A bare date is read in it, days begin in it, and exports are written
            in it.
          default: UTC
        moved:
          anyOf:
          - $ref: '#/components/schemas/Moved'
          - type: 'null'
          description: Absent if no clip moves.
        reseated:
          anyOf:
          - $ref: '#/components/schemas/Reseated'
          - type: 'null'
          description: Absent if no recording changes.
      additionalProperties: false
      type: object
      title: ChangedOptions
    ChangedVehicle:
      properties:
        id:
          type: string
          title: Id
        seat:
          type: string
          enum:
          - left
          - right
          title: Seat
        mirrored:
          type: boolean
          title: Mirrored
        backend:
          type: string
          enum:
          - onnx
          - forest
          title: Backend
        camera:
          anyOf:
          - $ref: '#/components/schemas/CameraPlace'
          - type: 'null'
        time_zone:
          anyOf:
          - type: string
          - type: 'null'
          title: Time Zone
        gps_time:
          anyOf:
          - type: string
            enum:
            - utc
            - local
          - type: 'null'
          title: Gps Time
        groups:
          items:
            type: string
          type: array
          title: Groups
          default: []
        retired:
          type: boolean
          title: Retired
        last_seen:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Last Seen
          description: The end of its newest recording.
        moved:
          anyOf:
          - $ref: '#/components/schemas/Moved'
          - type: 'null'
          description: Absent if no clip moves.
        reseated:
          anyOf:
          - $ref: '#/components/schemas/Reseated'
          - type: 'null'
          description: Absent if no recording changes.
      type: object
      required:
      - id
      - seat
      - mirrored
      - backend
      - camera
      - time_zone
      - gps_time
      - retired
      title: ChangedVehicle
    Check:
      properties:
        id:
          type: string
          title: Id
        kind:
          type: string
          enum:
          - refuted_alarm
          - near_miss
          title: Kind
        recording_id:
          type: string
          title: Recording Id
        vehicle_id:
          anyOf:
          - type: string
          - type: 'null'
          title: Vehicle Id
        alarm:
          anyOf:
          - type: string
            enum:
            - phone
            - smoking
            - seat_belt
            - fatigue
            - yawn
            - distraction
          - type: 'null'
          title: Alarm
        t:
          anyOf:
          - type: number
          - type: 'null'
          title: T
          description: Of the near miss.
        stills:
          items:
            type: string
          type: array
          title: Stills
          description: Their paths, in the order of time.
        created_at:
          type: string
          format: date-time
          title: Created At
        outcome:
          anyOf:
          - type: string
            enum:
            - nothing
            - missed
            - unclear
          - type: 'null'
          title: Outcome
        checked_by:
          anyOf:
          - type: string
          - type: 'null'
          title: Checked By
      type: object
      required:
      - id
      - kind
      - recording_id
      - vehicle_id
      - alarm
      - t
      - stills
      - created_at
      - outcome
      - checked_by
      title: Check
    CheckResult:
      properties:
        outcome:
          anyOf:
          - type: string
            enum:
            - nothing
            - missed
            - unclear
          - type: 'null'
          title: Outcome
          description: '`missed` if something did happen. Add that event too. Null takes the outcome back.'
      additionalProperties: false
      type: object
      required:
      - outcome
      title: CheckResult
    Claims:
      properties:
        corrected:
          anyOf:
          - type: number
            exclusiveMaximum: 10000000000.0
            minimum: 0.0
          - type: 'null'
          title: Corrected
          description: By a person, afterwards.
        given:
          anyOf:
          - type: number
            exclusiveMaximum: 10000000000.0
            minimum: 0.0
          - type: 'null'
          title: Given
          description: By its sender.
        gps:
          anyOf:
          - type: number
            exclusiveMaximum: 10000000000.0
            minimum: 0.0
          - type: 'null'
          title: Gps
          description: As its camera wrote it, in this file or in one beside it.
        tag:
          anyOf:
          - $ref: '#/components/schemas/Clock'
          - type: 'null'
        name:
          anyOf:
          - $ref: '#/components/schemas/Clock'
          - type: 'null'
        overlay:
          items:
            $ref: '#/components/schemas/Clock'
          type: array
          maxItems: 3
          title: Overlay
          description: 'The clock in its picture: one for each way in which that date can be read.'
          default: []
        zone:
          anyOf:
          - type: string
          - type: 'null'
          title: Zone
          description: Of the camera's clock, if the sender stated one. It beats the vehicle's.
        guessed_offset:
          type: number
          maximum: 50400.0
          minimum: -50400.0
          title: Guessed Offset
          description: Seconds by which that clock is taken to be ahead of UTC, while no zone is known.
          default: 0
        run:
          anyOf:
          - prefixItems:
            - type: number
              exclusiveMaximum: 10000000000.0
              minimum: 0.0
            - type: number
              exclusiveMaximum: 10000000000.0
              minimum: 0.0
            type: array
            maxItems: 2
            minItems: 2
          - type: 'null'
          title: Run
          description: The clock at the first and the last clip of an unbroken run, which has one offset.
        fold:
          anyOf:
          - type: integer
            enum:
            - 0
            - 1
          - type: 'null'
          title: Fold
          description: Which pass of the hour that winter time repeats, where the files' numbers show
            it.
      type: object
      title: Claims
      description: What each source said of a clip's start, in Unix seconds. A correction overwrites none.
    Clock:
      properties:
        reading:
          type: number
          title: Reading
        is_utc:
          type: boolean
          title: Is Utc
          default: false
      type: object
      required:
      - reading
      title: Clock
      description: What a camera's clock showed as a clip began.
    Coaching:
      properties:
        id:
          type: string
          title: Id
        driver_id:
          type: string
          title: Driver Id
        at:
          type: string
          format: date-time
          title: At
        by:
          type: string
          title: By
        note:
          type: string
          title: Note
        event_ids:
          items:
            type: string
          type: array
          title: Event Ids
          description: Those that are still stored, and still theirs.
        types:
          items:
            type: string
          type: array
          title: Types
          description: Of the events, when they were picked.
        before:
          $ref: '#/components/schemas/Scored'
          description: The 14 days up to it.
        after:
          $ref: '#/components/schemas/Scored'
          description: The 14 days from it, which may not have ended.
      type: object
      required:
      - id
      - driver_id
      - at
      - by
      - note
      - event_ids
      - types
      - before
      - after
      title: Coaching
    Correction:
      properties:
        driver_id:
          anyOf:
          - type: string
            maxLength: 128
            pattern: ^[^\x00-\x1f\x7f/]+$
          - type: 'null'
          title: Driver Id
          description: Null leaves it to the vehicle's assignments.
        vehicle_id:
          anyOf:
          - type: string
            maxLength: 128
            pattern: ^[^\x00-\x1f\x7f/]+$
          - type: 'null'
          title: Vehicle Id
          description: Null takes it out of its vehicle.
        started_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Started At
          description: Null takes a correction back, and leaves it to what its sender and its file said.
        speed_kmh:
          anyOf:
          - type: number
            maximum: 400.0
            minimum: 0.0
          - type: 'null'
          title: Speed Kmh
          description: Null leaves it to the GPS in the video, or to telematics.
        triggered:
          anyOf:
          - type: boolean
          - type: 'null'
          title: Triggered
        alarm:
          anyOf:
          - type: string
            enum:
            - phone
            - smoking
            - seat_belt
            - fatigue
            - yawn
            - distraction
          - type: 'null'
          title: Alarm
          description: Null takes it away.
        seat:
          anyOf:
          - type: string
            enum:
            - left
            - right
          - type: 'null'
          title: Seat
      additionalProperties: false
      type: object
      title: Correction
    Count:
      properties:
        count:
          type: integer
          title: Count
        more:
          type: boolean
          title: More
          description: Counting stopped at 10,000.
      type: object
      required:
      - count
      - more
      title: Count
    Delivery:
      properties:
        id:
          type: string
          title: Id
          description: The message's `webhook-id`.
        type:
          type: string
          enum:
          - event.created
          - event.updated
          - event.retracted
          - recording.ended
          - assignment.ended
          - assignment.updated
          title: Type
        status:
          type: string
          enum:
          - pending
          - delivered
          - failed
          title: Status
        created_at:
          type: string
          format: date-time
          title: Created At
        attempts:
          items:
            $ref: '#/components/schemas/Attempt'
          type: array
          title: Attempts
          description: Empty for a failed message that met a disabled webhook.
        next_attempt_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Next Attempt At
      type: object
      required:
      - id
      - type
      - status
      - created_at
      - attempts
      title: Delivery
    Departure:
      properties:
        url:
          type: string
          title: Url
          description: Send the browser here.
        ticket:
          type: string
          title: Ticket
          description: The browser keeps it, and shows it to nobody but `POST /sign-in/key`.
      type: object
      required:
      - url
      - ticket
      title: Departure
    Dispute:
      properties:
        statement:
          type: string
          maxLength: 2000
          minLength: 1
          pattern: ^[^\x00]*$
          title: Statement
      additionalProperties: false
      type: object
      required:
      - statement
      title: Dispute
    Distraction:
      properties:
        from:
          type: string
          format: date-time
          title: From
        to:
          type: string
          format: date-time
          title: To
        score:
          anyOf:
          - type: integer
          - type: 'null'
          title: Score
          description: 0 attentive to 100. Null if the driver was never seen.
        score_interval:
          anyOf:
          - items:
              type: integer
            type: array
            maxItems: 2
            minItems: 2
          - type: 'null'
          title: Score Interval
          description: The low and high end of the scores that the evidence allows, at 90%.
        observed_seconds:
          type: number
          title: Observed Seconds
        provisional_seconds:
          type: number
          title: Provisional Seconds
          description: The part of `observed_seconds` from before the road centre was known.
        driven_seconds:
          type: number
          title: Driven Seconds
          description: 'Before a working camera that sends only alarms: by telematics, or else the assignments.'
        coverage:
          anyOf:
          - type: number
          - type: 'null'
          title: Coverage
        unknown_motion:
          type: boolean
          title: Unknown Motion
          description: The score rests mostly on time with no speed, so the car may have stood.
        factors:
          items:
            $ref: '#/components/schemas/Factor'
          type: array
          title: Factors
          description: They add up to the score.
        events:
          additionalProperties:
            type: integer
          type: object
          title: Events
        tentative_events:
          type: integer
          title: Tentative Events
          description: They are in neither `events` nor the score.
        driver_id:
          type: string
          title: Driver Id
        now:
          anyOf:
          - $ref: '#/components/schemas/State'
          - type: 'null'
          description: Null unless a stream is live.
      type: object
      required:
      - from
      - to
      - score
      - score_interval
      - observed_seconds
      - provisional_seconds
      - driven_seconds
      - coverage
      - unknown_motion
      - factors
      - events
      - tentative_events
      - driver_id
      title: Distraction
    Driver:
      properties:
        from:
          type: string
          format: date-time
          title: From
        to:
          type: string
          format: date-time
          title: To
        ranked_score:
          anyOf:
          - type: integer
          - type: 'null'
          title: Ranked Score
          description: The same as `score`, but null with `flags`.
        score:
          anyOf:
          - type: integer
          - type: 'null'
          title: Score
          description: As in the driver's `/distraction` for the period.
        score_interval:
          anyOf:
          - items:
              type: integer
            type: array
            maxItems: 2
            minItems: 2
          - type: 'null'
          title: Score Interval
          description: The low and high end of the scores that the evidence allows, at 90%.
        previous_score:
          anyOf:
          - type: integer
          - type: 'null'
          title: Previous Score
          description: Over a period of the same length, just before.
        coverage:
          anyOf:
          - type: number
          - type: 'null'
          title: Coverage
        observed_seconds:
          type: number
          title: Observed Seconds
        flags:
          items:
            type: string
            enum:
            - little_observed
            - low_coverage
          type: array
          title: Flags
        unknown_motion:
          type: boolean
          title: Unknown Motion
          description: The score rests mostly on time with no speed, so the car may have stood.
        last_seen:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Last Seen
          description: In any period.
        id:
          type: string
          title: Id
        name:
          anyOf:
          - type: string
          - type: 'null'
          title: Name
        groups:
          items:
            type: string
          type: array
          title: Groups
          default: []
        synthetic:
          type: boolean
          title: Synthetic
          description: Part of the demo fleet.
        retired:
          type: boolean
          title: Retired
        rank:
          anyOf:
          - type: integer
          - type: 'null'
          title: Rank
          description: By the low end of `score_interval`, 1 the most distracted. Null with `flags`.
      type: object
      required:
      - from
      - to
      - ranked_score
      - score
      - score_interval
      - previous_score
      - coverage
      - observed_seconds
      - flags
      - unknown_motion
      - last_seen
      - id
      - name
      - synthetic
      - retired
      - rank
      title: Driver
    DriverDetails:
      properties:
        name:
          anyOf:
          - type: string
            maxLength: 200
            pattern: ^[^\x00-\x1f\x7f]+$
          - type: 'null'
          title: Name
        groups:
          anyOf:
          - items:
              type: string
              maxLength: 128
              pattern: ^[^\x00-\x1f\x7f/]+$
            type: array
            maxItems: 100
          - type: 'null'
          title: Groups
          description: In place of those so far.
        retired:
          anyOf:
          - type: boolean
          - type: 'null'
          title: Retired
          description: Takes them out of the ranking until they drive again, and keeps their records.
      additionalProperties: false
      type: object
      title: DriverDetails
      description: What is left out stays as it is, but `{}` clears the name.
    DriverName:
      properties:
        id:
          type: string
          title: Id
        name:
          anyOf:
          - type: string
          - type: 'null'
          title: Name
      type: object
      required:
      - id
      - name
      title: DriverName
    Event:
      properties:
        id:
          type: string
          title: Id
        type:
          type: string
          enum:
          - long_glance
          - time_sharing
          - phone_glances
          - phone_in_hand
          - eyes_closed
          - drowsiness
          - driver_not_visible
          - camera_blocked
          - smoking
          - no_seat_belt
          title: Type
        zone:
          anyOf:
          - type: string
          - type: 'null'
          title: Zone
        start:
          type: number
          title: Start
        end:
          type: number
          title: End
          description: Past the recording's end, if the event runs on into the next one.
        severity:
          type: string
          enum:
          - low
          - medium
          - high
          title: Severity
        explanation:
          type: string
          title: Explanation
        speed_kmh:
          anyOf:
          - type: number
          - type: 'null'
          title: Speed Kmh
        speed_known:
          type: boolean
          title: Speed Known
          description: If not, the car counted as moving.
        tentative:
          type: boolean
          title: Tentative
          description: Another road centre still fits, under which it would not hold. It counts for no
            driver.
        recording_id:
          anyOf:
          - type: string
          - type: 'null'
          title: Recording Id
        driver_id:
          anyOf:
          - type: string
          - type: 'null'
          title: Driver Id
          description: Null if nobody is assigned to its time.
        vehicle_id:
          anyOf:
          - type: string
          - type: 'null'
          title: Vehicle Id
        assignment_id:
          anyOf:
          - type: string
          - type: 'null'
          title: Assignment Id
        reference:
          anyOf:
          - type: string
          - type: 'null'
          title: Reference
          description: Of that rental or shift.
        started_at:
          type: string
          format: date-time
          title: Started At
        ended_at:
          type: string
          format: date-time
          title: Ended At
        updated_at:
          type: string
          format: date-time
          title: Updated At
        version:
          type: integer
          title: Version
          description: Rises with each change. In quotes, it is the ETag that a verdict sends as `If-Match`.
        basis:
          type: string
          enum:
          - ranked
          - provisional
          - triggered
          title: Basis
          description: The kind of time that it lies in. A driver needs enough `ranked` time to get a
            rank.
        counted:
          type: boolean
          title: Counted
          description: False for the copy in a recording that repeats another.
        withdrawn:
          type: boolean
          title: Withdrawn
          description: It no longer holds, after rescoring or the deletion of its recording.
        position:
          anyOf:
          - $ref: '#/components/schemas/Position'
          - type: 'null'
          description: Where it began, for a fleet with `positions` on.
        found_type:
          anyOf:
          - type: string
            enum:
            - long_glance
            - time_sharing
            - phone_glances
            - phone_in_hand
            - eyes_closed
            - drowsiness
            - driver_not_visible
            - camera_blocked
            - smoking
            - no_seat_belt
          - type: 'null'
          title: Found Type
          description: What the analysis took it for, if a reviewer has corrected its `type`.
        added_by:
          anyOf:
          - type: string
          - type: 'null'
          title: Added By
          description: The reviewer who added it, if no analysis found it.
        review:
          anyOf:
          - $ref: '#/components/schemas/Review'
          - type: 'null'
        evidence:
          additionalProperties:
            type: string
          type: object
          title: Evidence
          description: The paths of its `still` and `clip`, while they are kept.
        strip:
          anyOf:
          - type: string
          - type: 'null'
          title: Strip
          description: The path of its frames from before to after, with the gaze and the lids, likewise.
      type: object
      required:
      - id
      - type
      - zone
      - start
      - end
      - severity
      - explanation
      - speed_kmh
      - speed_known
      - tentative
      - recording_id
      - driver_id
      - vehicle_id
      - assignment_id
      - reference
      - started_at
      - ended_at
      - updated_at
      - version
      - basis
      - counted
      - withdrawn
      - position
      - found_type
      - added_by
      - review
      - evidence
      - strip
      title: Event
    EventCreated:
      properties:
        type:
          type: string
          enum:
          - event.created
          - event.updated
          title: Type
        timestamp:
          type: string
          format: date-time
          title: Timestamp
        data:
          $ref: '#/components/schemas/Event'
      type: object
      required:
      - type
      - timestamp
      - data
      title: EventCreated
    EventRetracted:
      properties:
        type:
          type: string
          const: event.retracted
          title: Type
        timestamp:
          type: string
          format: date-time
          title: Timestamp
        data:
          $ref: '#/components/schemas/Retraction'
      type: object
      required:
      - type
      - timestamp
      - data
      title: EventRetracted
    EventTypeInfo:
      properties:
        type:
          type: string
          enum:
          - long_glance
          - time_sharing
          - phone_glances
          - phone_in_hand
          - eyes_closed
          - drowsiness
          - driver_not_visible
          - camera_blocked
          - smoking
          - no_seat_belt
          title: Type
        factor:
          anyOf:
          - type: string
          - type: 'null'
          title: Factor
          description: The factor of the score that it adds to, if any.
        accuses:
          type: boolean
          title: Accuses
          description: False if it reports a system that cannot see.
        behaviour:
          type: string
          enum:
          - long_glance
          - time_sharing
          - phone_glances
          - phone_in_hand
          - eyes_closed
          - drowsiness
          - driver_not_visible
          - camera_blocked
          - smoking
          - no_seat_belt
          title: Behaviour
          description: The same for all the types that one event can pass through as it grows.
      type: object
      required:
      - type
      - factor
      - accuses
      - behaviour
      title: EventTypeInfo
    Factor:
      properties:
        name:
          type: string
          title: Name
        points:
          type: integer
          title: Points
      type: object
      required:
      - name
      - points
      title: Factor
    Feed:
      properties:
        items:
          items:
            anyOf:
            - $ref: '#/components/schemas/Event'
            - $ref: '#/components/schemas/Retraction'
          type: array
          title: Items
        next:
          type: string
          title: Next
        more:
          type: boolean
          title: More
      type: object
      required:
      - items
      - next
      - more
      title: Feed
    Figures:
      properties:
        observed_seconds:
          type: number
          title: Observed Seconds
        zones:
          additionalProperties:
            $ref: '#/components/schemas/ZoneFigures'
          type: object
          title: Zones
        percent_road_center:
          anyOf:
          - type: number
          - type: 'null'
          title: Percent Road Center
        mirror_checks_per_minute:
          anyOf:
          - type: number
          - type: 'null'
          title: Mirror Checks Per Minute
        perclos:
          anyOf:
          - type: number
          - type: 'null'
          title: Perclos
          description: The share of the time for which the lids were shut, blinks included.
      type: object
      required:
      - observed_seconds
      - zones
      - percent_road_center
      - mirror_checks_per_minute
      - perclos
      title: Figures
      description: Glance figures, modelled on ISO 15007, over the time that the car moved.
    FileDetails:
      properties:
        file_name:
          anyOf:
          - type: string
            maxLength: 300
            pattern: ^[^\x00]*$
          - type: 'null'
          title: File Name
        claims:
          anyOf:
          - $ref: '#/components/schemas/Claims'
          - type: 'null'
          description: What each source says of its start.
        triggered:
          type: boolean
          title: Triggered
          default: false
        alarm:
          anyOf:
          - type: string
            enum:
            - phone
            - smoking
            - seat_belt
            - fatigue
            - yawn
            - distraction
          - type: 'null'
          title: Alarm
          description: What its camera claims to have seen.
        speeds:
          anyOf:
          - $ref: '#/components/schemas/Speeds'
          - type: 'null'
          description: From the camera's own GPS, with `times` in the recording's seconds.
      type: object
      title: FileDetails
      description: What the card planner has found out about a file.
    FileReading:
      properties:
        facts:
          anyOf:
          - type: string
          - type: 'null'
          title: Facts
          description: To be passed on to `POST /cards/plan` as it is.
        wanted:
          anyOf:
          - $ref: '#/components/schemas/Pieces'
          - type: 'null'
          description: To be sent in place of the last.
      type: object
      title: FileReading
      description: One of the two.
    Frame:
      properties:
        t:
          type: number
          title: T
        zone:
          type: string
          title: Zone
        confidence:
          type: number
          title: Confidence
        reason:
          anyOf:
          - type: string
          - type: 'null'
          title: Reason
          description: Why the zone is `unknown`.
        gaze:
          anyOf:
          - $ref: '#/components/schemas/Gaze'
          - type: 'null'
        head:
          anyOf:
          - $ref: '#/components/schemas/Head'
          - type: 'null'
        eye_openness:
          anyOf:
          - type: number
          - type: 'null'
          title: Eye Openness
        speed_kmh:
          anyOf:
          - type: number
          - type: 'null'
          title: Speed Kmh
          description: The speed that it was judged at. Null where that is unknown.
        mouth_openness:
          anyOf:
          - type: number
          - type: 'null'
          title: Mouth Openness
          description: From 0 for shut to 1 for the widest yawn.
        phone:
          anyOf:
          - type: number
          - type: 'null'
          title: Phone
          description: How likely it is that the driver holds a phone. From 0.5 it counts.
        gaze_error:
          anyOf:
          - type: number
          - type: 'null'
          title: Gaze Error
          description: 'How far off `gaze` may be: a standard deviation on each axis, in degrees.'
        cigarette:
          anyOf:
          - type: number
          - type: 'null'
          title: Cigarette
          description: How likely it is that the driver has a cigarette. From 0.5 it counts.
        belt:
          anyOf:
          - type: number
          - type: 'null'
          title: Belt
          description: How likely it is that the belt is on. Under 0.5 it counts as off. Null where it
            could not be seen.
      type: object
      required:
      - t
      - zone
      - confidence
      - reason
      - gaze
      - head
      - eye_openness
      - speed_kmh
      - mouth_openness
      - phone
      - gaze_error
      - cigarette
      - belt
      title: Frame
    Gaze:
      properties:
        yaw:
          type: number
          title: Yaw
        pitch:
          type: number
          title: Pitch
      type: object
      required:
      - yaw
      - pitch
      title: Gaze
      description: 'Degrees from the camera: yaw to the driver''s own right, pitch up.'
    GazeMap:
      properties:
        zones:
          items:
            $ref: '#/components/schemas/Place'
          type: array
          title: Zones
        cells:
          items:
            prefixItems:
            - type: integer
            - type: integer
            - type: number
            type: array
            maxItems: 3
            minItems: 3
          type: array
          title: Cells
          description: Yaw, pitch and seconds, for each square of 4° that the gaze rested in.
          default: []
      type: object
      required:
      - zones
      title: GazeMap
    Glance:
      properties:
        zone:
          type: string
          title: Zone
        start:
          type: number
          title: Start
        end:
          type: number
          title: End
      type: object
      required:
      - zone
      - start
      - end
      title: Glance
    Grant:
      properties:
        claim:
          type: string
          maxLength: 500
          pattern: ^[^\x00-\x1f\x7f]+$
          title: Claim
          description: Such as `groups`, `email` or `realm_access.roles`.
        value:
          type: string
          maxLength: 500
          pattern: ^[^\x00-\x1f\x7f]+$
          title: Value
        scopes:
          items:
            type: string
            enum:
            - admin
            - read
            - review
            - publish
            - calibrate
            - assign
          type: array
          minItems: 1
          title: Scopes
        groups:
          anyOf:
          - items:
              type: string
              maxLength: 500
              pattern: ^[^\x00-\x1f\x7f]+$
            type: array
            maxItems: 100
            minItems: 1
          - type: 'null'
          title: Groups
          description: Holds them to the drivers and vehicles of these groups.
      additionalProperties: false
      type: object
      required:
      - claim
      - value
      - scopes
      title: Grant
      description: For those whose `claim` is `value`, or is a list that holds it.
    Group:
      properties:
        id:
          type: string
          title: Id
        name:
          anyOf:
          - type: string
          - type: 'null'
          title: Name
        drivers:
          type: integer
          title: Drivers
          description: How many. `GET /drivers?group=` lists them.
          default: 0
        vehicles:
          type: integer
          title: Vehicles
          default: 0
      type: object
      required:
      - id
      - name
      title: Group
    GroupDetails:
      properties:
        name:
          anyOf:
          - type: string
            maxLength: 200
            pattern: ^[^\x00-\x1f\x7f]+$
          - type: 'null'
          title: Name
          description: Null clears it. If it is left out, it stays as it is.
      additionalProperties: false
      type: object
      title: GroupDetails
    Guide:
      properties:
        zones:
          patternProperties:
            ^[a-z][a-z0-9_]{0,39}$:
              $ref: '#/components/schemas/Angles'
          type: object
          maxProperties: 48
          minProperties: 2
          title: Zones
          description: Centres, from the road centre.
        scale:
          type: number
          maximum: 2.0
          minimum: 0.3
          title: Scale
          description: The size of those centres against a typical cabin's.
        samples:
          patternProperties:
            ^[a-z][a-z0-9_]{0,39}$:
              items:
                $ref: '#/components/schemas/Angles'
              type: array
              maxItems: 120
              minItems: 1
          type: object
          maxProperties: 48
          minProperties: 2
          title: Samples
          description: Gaze from the camera, for Popov's classifiers.
        shapes:
          patternProperties:
            ^[a-z][a-z0-9_]{0,39}$:
              items:
                items:
                  prefixItems:
                  - type: number
                  - type: number
                  type: array
                  maxItems: 2
                  minItems: 2
                type: array
                maxItems: 56
                minItems: 56
              type: array
              maxItems: 120
              minItems: 1
          type: object
          title: Shapes
          description: Normalised landmarks, for forests.
          default: {}
      additionalProperties: false
      type: object
      required:
      - zones
      - scale
      - samples
      title: Guide
      description: What a guided calibration showed. Later driving never changes it.
    Head:
      properties:
        yaw:
          type: number
          title: Yaw
        pitch:
          type: number
          title: Pitch
        roll:
          anyOf:
          - type: number
          - type: 'null'
          title: Roll
      type: object
      required:
      - yaw
      - pitch
      - roll
      title: Head
    Health:
      properties:
        status:
          type: string
          title: Status
          default: ok
      type: object
      title: Health
    Highlights:
      properties:
        first:
          items:
            $ref: '#/components/schemas/Driver'
          type: array
          title: First
          description: Of the ranking.
        worsened:
          items:
            $ref: '#/components/schemas/Driver'
          type: array
          title: Worsened
        worsened_total:
          type: integer
          title: Worsened Total
      type: object
      required:
      - first
      - worsened
      - worsened_total
      title: Highlights
    Holder:
      properties:
        driver_id:
          type: string
          title: Driver Id
        name:
          anyOf:
          - type: string
          - type: 'null'
          title: Name
        time_zone:
          type: string
          title: Time Zone
        expires_at:
          type: string
          format: date-time
          title: Expires At
      type: object
      required:
      - driver_id
      - name
      - time_zone
      - expires_at
      title: Holder
    Holdings:
      properties:
        recordings:
          type: integer
          title: Recordings
          default: 0
        shared_recordings:
          type: integer
          title: Shared Recordings
          description: From which a driver's part is cut.
          default: 0
        withheld_recordings:
          type: integer
          title: Withheld Recordings
          description: Theirs only by a guess at the time zone, so held back until that is set, and not
            deleted.
          default: 0
        observed_seconds:
          type: number
          title: Observed Seconds
          default: 0
        events:
          type: integer
          title: Events
          default: 0
        disputed_events:
          type: integer
          title: Disputed Events
          default: 0
        evidence:
          type: integer
          title: Evidence
          description: Stills and clips of events.
          default: 0
        videos:
          type: integer
          title: Videos
          default: 0
        assignments:
          type: integer
          title: Assignments
          default: 0
        profiles:
          type: integer
          title: Profiles
          default: 0
        coachings:
          type: integer
          title: Coachings
          default: 0
      type: object
      title: Holdings
    IdentityProvider:
      properties:
        issuer:
          type: string
          maxLength: 500
          pattern: ^[^\x00-\x1f\x7f]+$
          title: Issuer
          description: Its discovery document is at this address, under `/.well-known/openid-configuration`.
        client_id:
          type: string
          maxLength: 500
          pattern: ^[^\x00-\x1f\x7f]+$
          title: Client Id
        dashboard_url:
          type: string
          maxLength: 2083
          minLength: 1
          format: uri
          title: Dashboard Url
          description: Where people open the dashboard.
        scope:
          type: string
          maxLength: 500
          pattern: ^[^\x00-\x1f\x7f]+$
          title: Scope
          description: What is asked of the provider. Some give a claim only for a scope of its name.
          default: openid profile email
        hours:
          type: number
          maximum: 168.0
          minimum: 0.1
          title: Hours
          description: How long a sign-in lasts.
          default: 12
        grants:
          items:
            $ref: '#/components/schemas/Grant'
          type: array
          maxItems: 200
          title: Grants
          description: The first that covers a person gives their scopes. With none, they are not let
            in.
        redirect_uri:
          type: string
          title: Redirect Uri
          description: To register with the provider.
        link:
          type: string
          title: Link
          description: Where the fleet's people sign in.
      additionalProperties: false
      type: object
      required:
      - issuer
      - client_id
      - dashboard_url
      - grants
      - redirect_uri
      - link
      title: IdentityProvider
    ImportSettings:
      properties:
        time_zone:
          anyOf:
          - type: string
          - type: 'null'
          title: Time Zone
          description: 'Of the camera''s clock: the vehicle''s, or else the fleet''s.'
        positions:
          type: boolean
          title: Positions
          description: Whether the fleet keeps its events' positions. If not, send none.
      type: object
      required:
      - time_zone
      - positions
      title: ImportSettings
    ImportState:
      properties:
        state:
          type: string
          enum:
          - wanted
          - sent
          - unchanged
          - corrected
          title: State
        received:
          type: integer
          title: Received
          description: 'While it is `wanted`: send the bytes from here on, and then describe it again.'
          default: 0
        changed:
          items:
            type: string
          type: array
          title: Changed
          default: []
        recording:
          anyOf:
          - $ref: '#/components/schemas/Recording'
          - type: 'null'
      type: object
      required:
      - state
      title: ImportState
    Imported:
      properties:
        header:
          items:
            type: string
          type: array
          title: Header
          description: The file's own titles.
          default: []
        columns:
          additionalProperties:
            items:
              type: string
            type: array
          type: object
          title: Columns
          description: The titles that were read as each column.
          default: {}
        created:
          type: integer
          title: Created
        corrected:
          type: integer
          title: Corrected
          description: Rows that were stored before, with other details.
        removed:
          type: integer
          title: Removed
          description: Rows that were stored before, and are now cancelled.
        unchanged:
          type: integer
          title: Unchanged
        left_out:
          type: integer
          title: Left Out
          description: Rows with any other fate.
        rows:
          items:
            $ref: '#/components/schemas/ImportedRow'
          type: array
          title: Rows
        new_drivers:
          items:
            type: string
          type: array
          title: New Drivers
        new_vehicles:
          items:
            type: string
          type: array
          title: New Vehicles
        matched_drivers:
          additionalProperties:
            type: string
          type: object
          title: Matched Drivers
          description: Each id that the file spells otherwise, and the fleet's own.
        matched_vehicles:
          additionalProperties:
            type: string
          type: object
          title: Matched Vehicles
      type: object
      required:
      - created
      - corrected
      - removed
      - unchanged
      - left_out
      - rows
      - new_drivers
      - new_vehicles
      - matched_drivers
      - matched_vehicles
      title: Imported
    ImportedRow:
      properties:
        driver_id:
          anyOf:
          - type: string
          - type: 'null'
          title: Driver Id
        vehicle_id:
          anyOf:
          - type: string
          - type: 'null'
          title: Vehicle Id
        from:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: From
        to:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: To
        reference:
          anyOf:
          - type: string
          - type: 'null'
          title: Reference
        line:
          type: integer
          title: Line
        fate:
          type: string
          enum:
          - created
          - corrected
          - removed
          - unchanged
          - repeated
          - cancelled
          - erased
          - erased_driver
          - skipped
          title: Fate
          description: '`repeated`: another row has its time already. `cancelled`: nothing was stored
            to remove.

            `erased`: an erased driver''s booking. `erased_driver`: another one with that driver''s id.'
        assignment_id:
          anyOf:
          - type: string
          - type: 'null'
          title: Assignment Id
          description: Of the stored assignment that it is about.
        before:
          anyOf:
          - $ref: '#/components/schemas/Booking'
          - type: 'null'
          description: That assignment as it was, if the row corrects or removes it.
      type: object
      required:
      - driver_id
      - vehicle_id
      - from
      - to
      - reference
      - line
      - fate
      - assignment_id
      - before
      title: ImportedRow
    Key:
      properties:
        id:
          type: string
          title: Id
        fleet_id:
          type: string
          title: Fleet Id
        name:
          type: string
          title: Name
        scopes:
          items:
            type: string
            enum:
            - admin
            - read
            - review
            - publish
            - calibrate
            - assign
          type: array
          title: Scopes
        vehicle_id:
          anyOf:
          - type: string
          - type: 'null'
          title: Vehicle Id
        groups:
          anyOf:
          - items:
              type: string
            type: array
          - type: 'null'
          title: Groups
        created_at:
          type: string
          format: date-time
          title: Created At
        expires_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Expires At
        last_used_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Last Used At
          description: Up to 10 s behind.
        person:
          anyOf:
          - type: string
          - type: 'null'
          title: Person
          description: The identity provider's id for them, if this is a person's sign-in.
      type: object
      required:
      - id
      - fleet_id
      - name
      - scopes
      - vehicle_id
      - groups
      - created_at
      - expires_at
      - last_used_at
      title: Key
    KeyWithSecret:
      properties:
        id:
          type: string
          title: Id
        fleet_id:
          type: string
          title: Fleet Id
        name:
          type: string
          title: Name
        scopes:
          items:
            type: string
            enum:
            - admin
            - read
            - review
            - publish
            - calibrate
            - assign
          type: array
          title: Scopes
        vehicle_id:
          anyOf:
          - type: string
          - type: 'null'
          title: Vehicle Id
        groups:
          anyOf:
          - items:
              type: string
            type: array
          - type: 'null'
          title: Groups
        created_at:
          type: string
          format: date-time
          title: Created At
        expires_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Expires At
        last_used_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Last Used At
          description: Up to 10 s behind.
        person:
          anyOf:
          - type: string
          - type: 'null'
          title: Person
          description: The identity provider's id for them, if this is a person's sign-in.
        key:
          type: string
          title: Key
          description: Shown only now.
      type: object
      required:
      - id
      - fleet_id
      - name
      - scopes
      - vehicle_id
      - groups
      - created_at
      - expires_at
      - last_used_at
      - key
      title: KeyWithSecret
    Lesson:
      properties:
        id:
          type: string
          title: Id
          description: That of the event which was wrong.
        type:
          type: string
          enum:
          - long_glance
          - time_sharing
          - phone_glances
          - phone_in_hand
          - eyes_closed
          - drowsiness
          - driver_not_visible
          - camera_blocked
          - smoking
          - no_seat_belt
          title: Type
        recording_id:
          type: string
          title: Recording Id
        driver_id:
          anyOf:
          - type: string
          - type: 'null'
          title: Driver Id
        vehicle_id:
          anyOf:
          - type: string
          - type: 'null'
          title: Vehicle Id
        explanation:
          type: string
          title: Explanation
        taught_by:
          type: string
          title: Taught By
        taught_at:
          type: string
          format: date-time
          title: Taught At
        expires_at:
          type: string
          format: date-time
          title: Expires At
        held_back:
          type: integer
          title: Held Back
          description: Later events that it has kept from being raised.
      type: object
      required:
      - id
      - type
      - recording_id
      - driver_id
      - vehicle_id
      - explanation
      - taught_by
      - taught_at
      - expires_at
      - held_back
      title: Lesson
    LinkInfo:
      properties:
        id:
          type: string
          title: Id
        created_at:
          type: string
          format: date-time
          title: Created At
        expires_at:
          type: string
          format: date-time
          title: Expires At
      type: object
      required:
      - id
      - created_at
      - expires_at
      title: LinkInfo
    LinkWithSecret:
      properties:
        id:
          type: string
          title: Id
        created_at:
          type: string
          format: date-time
          title: Created At
        expires_at:
          type: string
          format: date-time
          title: Expires At
        token:
          type: string
          title: Token
          description: Shown only now. It is the bearer token of the routes under `/own`.
        url:
          type: string
          title: Url
          description: The driver's page. The token follows a `#`, so no server or proxy logs it.
      type: object
      required:
      - id
      - created_at
      - expires_at
      - token
      - url
      title: LinkWithSecret
    LiveAgent:
      properties:
        vehicle_id:
          type: string
          title: Vehicle Id
        status:
          type: string
          enum:
          - ok
          - no_picture
          - stopped
          - no_face
          - too_dark
          - camera_blocked
          - frozen
          - standing
          - silent
          title: Status
          description: What its camera shows, or `silent` if it has not reported for 90 s and did not
            stop.
        since:
          type: string
          format: date-time
          title: Since
        heard_at:
          type: string
          format: date-time
          title: Heard At
        health:
          $ref: '#/components/schemas/AgentHealth'
          description: As of then.
        now:
          anyOf:
          - $ref: '#/components/schemas/State'
          - type: 'null'
      type: object
      required:
      - vehicle_id
      - status
      - since
      - heard_at
      - health
      title: LiveAgent
    LiveStream:
      properties:
        recording_id:
          type: string
          title: Recording Id
        driver_id:
          anyOf:
          - type: string
          - type: 'null'
          title: Driver Id
          description: Whoever drives now.
        vehicle_id:
          anyOf:
          - type: string
          - type: 'null'
          title: Vehicle Id
        started_at:
          type: string
          format: date-time
          title: Started At
        now:
          anyOf:
          - $ref: '#/components/schemas/State'
          - type: 'null'
      type: object
      required:
      - recording_id
      - driver_id
      - vehicle_id
      - started_at
      - now
      title: LiveStream
    MadeAssignment:
      properties:
        id:
          type: string
          title: Id
        driver_id:
          type: string
          title: Driver Id
        vehicle_id:
          type: string
          title: Vehicle Id
        from:
          type: string
          format: date-time
          title: From
        to:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: To
        reference:
          anyOf:
          - type: string
          - type: 'null'
          title: Reference
        warnings:
          items:
            type: string
          type: array
          title: Warnings
          default: []
      type: object
      required:
      - id
      - driver_id
      - vehicle_id
      - from
      - to
      - reference
      title: MadeAssignment
    MissedEvent:
      properties:
        type:
          type: string
          enum:
          - long_glance
          - time_sharing
          - phone_glances
          - phone_in_hand
          - eyes_closed
          - drowsiness
          - driver_not_visible
          - camera_blocked
          - smoking
          - no_seat_belt
          title: Type
        start:
          type: number
          minimum: 0.0
          title: Start
        end:
          type: number
          title: End
        severity:
          type: string
          enum:
          - low
          - medium
          - high
          title: Severity
          default: medium
        note:
          anyOf:
          - type: string
            maxLength: 2000
            pattern: ^[^\x00]*$
          - type: 'null'
          title: Note
      additionalProperties: false
      type: object
      required:
      - type
      - start
      - end
      title: MissedEvent
    ModelFile:
      properties:
        name:
          type: string
          title: Name
        model:
          type: string
          title: Model
        size:
          type: integer
          title: Size
        sha256:
          type: string
          title: Sha256
      type: object
      required:
      - name
      - model
      - size
      - sha256
      title: ModelFile
    Moved:
      properties:
        recordings:
          type: integer
          title: Recordings
          description: Whose time changes, or becomes sure or unsure.
          default: 0
        to_other_drivers:
          type: integer
          title: To Other Drivers
          description: Those of them that leave or meet an assignment.
          default: 0
        in_doubt:
          type: integer
          title: In Doubt
          description: Those of them that have no sure time afterwards.
          default: 0
        assignments:
          type: integer
          title: Assignments
          description: That were made by hand for those recordings, and move with them.
          default: 0
        expired:
          type: integer
          title: Expired
          description: Recordings that stay where they are, since their observations have expired.
          default: 0
      type: object
      title: Moved
    NewAssignment:
      properties:
        driver_id:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Driver Id
        vehicle_id:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Vehicle Id
        from:
          type: string
          format: date-time
          title: From
        to:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: To
          description: Null while it lasts.
        reference:
          anyOf:
          - type: string
            maxLength: 200
            pattern: ^[^\x00-\x1f\x7f]+$
          - type: 'null'
          title: Reference
          description: The operator's own, such as a booking's number.
      additionalProperties: false
      type: object
      required:
      - driver_id
      - vehicle_id
      - from
      title: NewAssignment
    NewCoaching:
      properties:
        event_ids:
          items:
            type: string
            maxLength: 128
            pattern: ^[^\x00-\x1f\x7f/]+$
          type: array
          maxItems: 100
          minItems: 1
          title: Event Ids
          description: They must count against this driver, and not be disputed.
        note:
          type: string
          maxLength: 2000
          minLength: 1
          pattern: ^[^\x00]*$
          title: Note
          description: The driver can read it.
      additionalProperties: false
      type: object
      required:
      - event_ids
      - note
      title: NewCoaching
    NewKey:
      properties:
        name:
          type: string
          maxLength: 200
          pattern: ^[^\x00-\x1f\x7f]+$
          title: Name
        scopes:
          items:
            type: string
            enum:
            - admin
            - read
            - review
            - publish
            - calibrate
            - assign
          type: array
          minItems: 1
          title: Scopes
          default:
          - read
        vehicle_id:
          anyOf:
          - type: string
            maxLength: 128
            pattern: ^[^\x00-\x1f\x7f/]+$
          - type: 'null'
          title: Vehicle Id
          description: Holds it to this vehicle.
        groups:
          anyOf:
          - items:
              type: string
              maxLength: 128
              pattern: ^[^\x00-\x1f\x7f/]+$
            type: array
            maxItems: 100
            minItems: 1
          - type: 'null'
          title: Groups
          description: Holds it to the drivers and vehicles of these groups.
        expires_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Expires At
      additionalProperties: false
      type: object
      required:
      - name
      title: NewKey
    NewLink:
      properties:
        expires_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Expires At
          description: By default in 14 days, and in 90 at most.
      additionalProperties: false
      type: object
      title: NewLink
    NewProvider:
      properties:
        issuer:
          type: string
          maxLength: 500
          pattern: ^[^\x00-\x1f\x7f]+$
          title: Issuer
          description: Its discovery document is at this address, under `/.well-known/openid-configuration`.
        client_id:
          type: string
          maxLength: 500
          pattern: ^[^\x00-\x1f\x7f]+$
          title: Client Id
        dashboard_url:
          type: string
          maxLength: 2083
          minLength: 1
          format: uri
          title: Dashboard Url
          description: Where people open the dashboard.
        scope:
          type: string
          maxLength: 500
          pattern: ^[^\x00-\x1f\x7f]+$
          title: Scope
          description: What is asked of the provider. Some give a claim only for a scope of its name.
          default: openid profile email
        hours:
          type: number
          maximum: 168.0
          minimum: 0.1
          title: Hours
          description: How long a sign-in lasts.
          default: 12
        grants:
          items:
            $ref: '#/components/schemas/Grant'
          type: array
          maxItems: 200
          title: Grants
          description: The first that covers a person gives their scopes. With none, they are not let
            in.
        client_secret:
          anyOf:
          - type: string
            maxLength: 1000
            minLength: 1
            format: password
            writeOnly: true
          - type: 'null'
          title: Client Secret
          description: It is never shown again. Left out, it stays, unless the issuer or the client is
            another.
      additionalProperties: false
      type: object
      required:
      - issuer
      - client_id
      - dashboard_url
      - grants
      title: NewProvider
    NewWebhook:
      properties:
        url:
          type: string
          maxLength: 2083
          minLength: 1
          format: uri
          title: Url
        types:
          items:
            type: string
            enum:
            - event.created
            - event.updated
            - event.retracted
            - recording.ended
            - assignment.ended
            - assignment.updated
          type: array
          minItems: 1
          title: Types
          default:
          - event.created
          - event.updated
          - event.retracted
          - recording.ended
          - assignment.ended
          - assignment.updated
      additionalProperties: false
      type: object
      required:
      - url
      title: NewWebhook
    Offer:
      properties:
        fleet_id:
          type: string
          title: Fleet Id
        issuer:
          type: string
          title: Issuer
      type: object
      required:
      - fleet_id
      - issuer
      title: Offer
    Options:
      properties:
        evidence:
          type: string
          enum:
          - 'off'
          - still
          - clip
          title: Evidence
          description: What is kept of the video for each event. Both `still` and `clip` keep near misses
            too.
          default: still
        evidence_days:
          type: number
          maximum: 3650.0
          exclusiveMinimum: 0.0
          title: Evidence Days
          default: 30
        video_days:
          type: number
          maximum: 3650.0
          minimum: 0.0
          title: Video Days
          description: From its upload. With 0, video is deleted as soon as it has been analysed.
          default: 0
        observation_days:
          type: number
          maximum: 3650.0
          exclusiveMinimum: 0.0
          title: Observation Days
          description: After this a recording keeps its results, but has no frames and cannot be rescored.
          default: 90
        landmark_days:
          type: number
          maximum: 3650.0
          exclusiveMinimum: 0.0
          title: Landmark Days
          description: For the face landmarks among the forest backend's observations.
          default: 30
        event_days:
          anyOf:
          - type: number
            maximum: 3650.0
            exclusiveMinimum: 0.0
          - type: 'null'
          title: Event Days
          description: Then a recording goes with its events and its part of every score. Null keeps them.
        positions:
          type: boolean
          title: Positions
          description: Keep where each event happened. No other position is ever kept.
          default: false
        seat:
          type: string
          enum:
          - left
          - right
          title: Seat
          description: The driver's, in each vehicle that has none of its own.
          default: left
        spot_check_share:
          type: number
          maximum: 1.0
          minimum: 0.0
          title: Spot Check Share
          description: Of refuted alarms and of recordings with a near miss, the share that goes to review.
          default: 0.02
        min_ranked_seconds:
          type: number
          maximum: 604800.0
          minimum: 1.0
          title: Min Ranked Seconds
          description: A driver observed for less is flagged instead of ranked.
          default: 300
        min_ranked_coverage:
          type: number
          maximum: 1.0
          minimum: 0.0
          title: Min Ranked Coverage
          default: 0.7
        time_zone:
          type: string
          title: Time Zone
          description: An IANA name. A bare date is read in it, days begin in it, and exports are written
            in it.
          default: UTC
      additionalProperties: false
      type: object
      title: Options
    OptionsPreview:
      properties:
        recordings:
          type: integer
          title: Recordings
          description: With their events and their part of every score.
        events:
          type: integer
          title: Events
        evidence:
          type: integer
          title: Evidence
        stills:
          type: integer
          title: Stills
          description: Of near misses.
        videos:
          type: integer
          title: Videos
        observations:
          type: integer
          title: Observations
          description: The recordings that lose theirs.
        landmarks:
          type: integer
          title: Landmarks
          description: Likewise.
        moved:
          anyOf:
          - $ref: '#/components/schemas/Moved'
          - type: 'null'
          description: Absent if no clip moves.
      type: object
      required:
      - recordings
      - events
      - evidence
      - stills
      - videos
      - observations
      - landmarks
      title: OptionsPreview
    Outliers:
      properties:
        vehicles:
          items:
            $ref: '#/components/schemas/OwnerRating'
          type: array
          title: Vehicles
        drivers:
          items:
            $ref: '#/components/schemas/OwnerRating'
          type: array
          title: Drivers
      type: object
      required:
      - vehicles
      - drivers
      title: Outliers
    OwnEvent:
      properties:
        id:
          type: string
          title: Id
        type:
          type: string
          enum:
          - long_glance
          - time_sharing
          - phone_glances
          - phone_in_hand
          - eyes_closed
          - drowsiness
          - driver_not_visible
          - camera_blocked
          - smoking
          - no_seat_belt
          title: Type
        zone:
          anyOf:
          - type: string
          - type: 'null'
          title: Zone
        start:
          type: number
          title: Start
        end:
          type: number
          title: End
          description: Past the recording's end, if the event runs on into the next one.
        severity:
          type: string
          enum:
          - low
          - medium
          - high
          title: Severity
        explanation:
          type: string
          title: Explanation
        speed_kmh:
          anyOf:
          - type: number
          - type: 'null'
          title: Speed Kmh
        speed_known:
          type: boolean
          title: Speed Known
          description: If not, the car counted as moving.
        tentative:
          type: boolean
          title: Tentative
          description: Another road centre still fits, under which it would not hold. It counts for no
            driver.
        recording_id:
          anyOf:
          - type: string
          - type: 'null'
          title: Recording Id
        driver_id:
          anyOf:
          - type: string
          - type: 'null'
          title: Driver Id
          description: Null if nobody is assigned to its time.
        vehicle_id:
          anyOf:
          - type: string
          - type: 'null'
          title: Vehicle Id
        assignment_id:
          anyOf:
          - type: string
          - type: 'null'
          title: Assignment Id
        reference:
          anyOf:
          - type: string
          - type: 'null'
          title: Reference
          description: Of that rental or shift.
        started_at:
          type: string
          format: date-time
          title: Started At
        ended_at:
          type: string
          format: date-time
          title: Ended At
        updated_at:
          type: string
          format: date-time
          title: Updated At
        version:
          type: integer
          title: Version
          description: Rises with each change. In quotes, it is the ETag that a verdict sends as `If-Match`.
        basis:
          type: string
          enum:
          - ranked
          - provisional
          - triggered
          title: Basis
          description: The kind of time that it lies in. A driver needs enough `ranked` time to get a
            rank.
        counted:
          type: boolean
          title: Counted
          description: False for the copy in a recording that repeats another.
        withdrawn:
          type: boolean
          title: Withdrawn
          description: It no longer holds, after rescoring or the deletion of its recording.
        position:
          anyOf:
          - $ref: '#/components/schemas/Position'
          - type: 'null'
          description: Where it began, for a fleet with `positions` on.
        found_type:
          anyOf:
          - type: string
            enum:
            - long_glance
            - time_sharing
            - phone_glances
            - phone_in_hand
            - eyes_closed
            - drowsiness
            - driver_not_visible
            - camera_blocked
            - smoking
            - no_seat_belt
          - type: 'null'
          title: Found Type
          description: What the analysis took it for, if a reviewer has corrected its `type`.
        added_by:
          anyOf:
          - type: string
          - type: 'null'
          title: Added By
          description: The reviewer who added it, if no analysis found it.
        review:
          anyOf:
          - $ref: '#/components/schemas/Review'
          - type: 'null'
        evidence:
          additionalProperties:
            type: string
          type: object
          title: Evidence
          description: The paths of its `still` and `clip`, while they are kept.
        strip:
          anyOf:
          - type: string
          - type: 'null'
          title: Strip
          description: The path of its frames from before to after, with the gaze and the lids, likewise.
        reviews:
          items:
            $ref: '#/components/schemas/PastReview'
          type: array
          title: Reviews
          description: Those from while it was theirs, oldest first.
      type: object
      required:
      - id
      - type
      - zone
      - start
      - end
      - severity
      - explanation
      - speed_kmh
      - speed_known
      - tentative
      - recording_id
      - driver_id
      - vehicle_id
      - assignment_id
      - reference
      - started_at
      - ended_at
      - updated_at
      - version
      - basis
      - counted
      - withdrawn
      - position
      - found_type
      - added_by
      - review
      - evidence
      - strip
      - reviews
      title: OwnEvent
    OwnerRating:
      properties:
        right:
          type: integer
          title: Right
          default: 0
        wrong:
          type: integer
          title: Wrong
          default: 0
        unclear:
          type: integer
          title: Unclear
          description: 'Reviewed, but in neither of those: disputed, or dismissed as unclear or with no
            reason.'
          default: 0
        unreviewed:
          type: integer
          title: Unreviewed
          default: 0
        precision:
          anyOf:
          - type: number
          - type: 'null'
          title: Precision
          description: '`right` over `right` and `wrong`. Null while there are none.'
        interval:
          anyOf:
          - items:
              type: number
            type: array
            maxItems: 2
            minItems: 2
          - type: 'null'
          title: Interval
          description: Wilson's, at 95%.
        id:
          type: string
          title: Id
        stands_out:
          type: boolean
          title: Stands Out
          description: Far more of its events were wrong than of the others'.
      type: object
      required:
      - id
      - stands_out
      title: OwnerRating
    Page_Agent_:
      properties:
        items:
          items:
            $ref: '#/components/schemas/Agent'
          type: array
          title: Items
        next:
          anyOf:
          - type: string
          - type: 'null'
          title: Next
      type: object
      required:
      - items
      - next
      title: Page[Agent]
    Page_Assignment_:
      properties:
        items:
          items:
            $ref: '#/components/schemas/Assignment'
          type: array
          title: Items
        next:
          anyOf:
          - type: string
          - type: 'null'
          title: Next
      type: object
      required:
      - items
      - next
      title: Page[Assignment]
    Page_AuditEntry_:
      properties:
        items:
          items:
            $ref: '#/components/schemas/AuditEntry'
          type: array
          title: Items
        next:
          anyOf:
          - type: string
          - type: 'null'
          title: Next
      type: object
      required:
      - items
      - next
      title: Page[AuditEntry]
    Page_Bucket_:
      properties:
        items:
          items:
            $ref: '#/components/schemas/Bucket'
          type: array
          title: Items
        next:
          anyOf:
          - type: string
          - type: 'null'
          title: Next
      type: object
      required:
      - items
      - next
      title: Page[Bucket]
    Page_CameraState_:
      properties:
        items:
          items:
            $ref: '#/components/schemas/CameraState'
          type: array
          title: Items
        next:
          anyOf:
          - type: string
          - type: 'null'
          title: Next
      type: object
      required:
      - items
      - next
      title: Page[CameraState]
    Page_Check_:
      properties:
        items:
          items:
            $ref: '#/components/schemas/Check'
          type: array
          title: Items
        next:
          anyOf:
          - type: string
          - type: 'null'
          title: Next
      type: object
      required:
      - items
      - next
      title: Page[Check]
    Page_Coaching_:
      properties:
        items:
          items:
            $ref: '#/components/schemas/Coaching'
          type: array
          title: Items
        next:
          anyOf:
          - type: string
          - type: 'null'
          title: Next
      type: object
      required:
      - items
      - next
      title: Page[Coaching]
    Page_Delivery_:
      properties:
        items:
          items:
            $ref: '#/components/schemas/Delivery'
          type: array
          title: Items
        next:
          anyOf:
          - type: string
          - type: 'null'
          title: Next
      type: object
      required:
      - items
      - next
      title: Page[Delivery]
    Page_DriverName_:
      properties:
        items:
          items:
            $ref: '#/components/schemas/DriverName'
          type: array
          title: Items
        next:
          anyOf:
          - type: string
          - type: 'null'
          title: Next
      type: object
      required:
      - items
      - next
      title: Page[DriverName]
    Page_EventTypeInfo_:
      properties:
        items:
          items:
            $ref: '#/components/schemas/EventTypeInfo'
          type: array
          title: Items
        next:
          anyOf:
          - type: string
          - type: 'null'
          title: Next
      type: object
      required:
      - items
      - next
      title: Page[EventTypeInfo]
    Page_Event_:
      properties:
        items:
          items:
            $ref: '#/components/schemas/Event'
          type: array
          title: Items
        next:
          anyOf:
          - type: string
          - type: 'null'
          title: Next
      type: object
      required:
      - items
      - next
      title: Page[Event]
    Page_Frame_:
      properties:
        items:
          items:
            $ref: '#/components/schemas/Frame'
          type: array
          title: Items
        next:
          anyOf:
          - type: string
          - type: 'null'
          title: Next
      type: object
      required:
      - items
      - next
      title: Page[Frame]
    Page_Glance_:
      properties:
        items:
          items:
            $ref: '#/components/schemas/Glance'
          type: array
          title: Items
        next:
          anyOf:
          - type: string
          - type: 'null'
          title: Next
      type: object
      required:
      - items
      - next
      title: Page[Glance]
    Page_Group_:
      properties:
        items:
          items:
            $ref: '#/components/schemas/Group'
          type: array
          title: Items
        next:
          anyOf:
          - type: string
          - type: 'null'
          title: Next
      type: object
      required:
      - items
      - next
      title: Page[Group]
    Page_Key_:
      properties:
        items:
          items:
            $ref: '#/components/schemas/Key'
          type: array
          title: Items
        next:
          anyOf:
          - type: string
          - type: 'null'
          title: Next
      type: object
      required:
      - items
      - next
      title: Page[Key]
    Page_Lesson_:
      properties:
        items:
          items:
            $ref: '#/components/schemas/Lesson'
          type: array
          title: Items
        next:
          anyOf:
          - type: string
          - type: 'null'
          title: Next
      type: object
      required:
      - items
      - next
      title: Page[Lesson]
    Page_LinkInfo_:
      properties:
        items:
          items:
            $ref: '#/components/schemas/LinkInfo'
          type: array
          title: Items
        next:
          anyOf:
          - type: string
          - type: 'null'
          title: Next
      type: object
      required:
      - items
      - next
      title: Page[LinkInfo]
    Page_LiveStream_:
      properties:
        items:
          items:
            $ref: '#/components/schemas/LiveStream'
          type: array
          title: Items
        next:
          anyOf:
          - type: string
          - type: 'null'
          title: Next
      type: object
      required:
      - items
      - next
      title: Page[LiveStream]
    Page_ModelFile_:
      properties:
        items:
          items:
            $ref: '#/components/schemas/ModelFile'
          type: array
          title: Items
        next:
          anyOf:
          - type: string
          - type: 'null'
          title: Next
      type: object
      required:
      - items
      - next
      title: Page[ModelFile]
    Page_OwnEvent_:
      properties:
        items:
          items:
            $ref: '#/components/schemas/OwnEvent'
          type: array
          title: Items
        next:
          anyOf:
          - type: string
          - type: 'null'
          title: Next
      type: object
      required:
      - items
      - next
      title: Page[OwnEvent]
    Page_PastReview_:
      properties:
        items:
          items:
            $ref: '#/components/schemas/PastReview'
          type: array
          title: Items
        next:
          anyOf:
          - type: string
          - type: 'null'
          title: Next
      type: object
      required:
      - items
      - next
      title: Page[PastReview]
    Page_Picture_:
      properties:
        items:
          items:
            $ref: '#/components/schemas/Picture'
          type: array
          title: Items
        next:
          anyOf:
          - type: string
          - type: 'null'
          title: Next
      type: object
      required:
      - items
      - next
      title: Page[Picture]
    Page_Policy_:
      properties:
        items:
          items:
            $ref: '#/components/schemas/Policy'
          type: array
          title: Items
        next:
          anyOf:
          - type: string
          - type: 'null'
          title: Next
      type: object
      required:
      - items
      - next
      title: Page[Policy]
    Page_ProfileSummary_:
      properties:
        items:
          items:
            $ref: '#/components/schemas/ProfileSummary'
          type: array
          title: Items
        next:
          anyOf:
          - type: string
          - type: 'null'
          title: Next
      type: object
      required:
      - items
      - next
      title: Page[ProfileSummary]
    Page_Recording_:
      properties:
        items:
          items:
            $ref: '#/components/schemas/Recording'
          type: array
          title: Items
        next:
          anyOf:
          - type: string
          - type: 'null'
          title: Next
      type: object
      required:
      - items
      - next
      title: Page[Recording]
    Page_Stint_:
      properties:
        items:
          items:
            $ref: '#/components/schemas/Stint'
          type: array
          title: Items
        next:
          anyOf:
          - type: string
          - type: 'null'
          title: Next
      type: object
      required:
      - items
      - next
      title: Page[Stint]
    Page_ThresholdInfo_:
      properties:
        items:
          items:
            $ref: '#/components/schemas/ThresholdInfo'
          type: array
          title: Items
        next:
          anyOf:
          - type: string
          - type: 'null'
          title: Next
      type: object
      required:
      - items
      - next
      title: Page[ThresholdInfo]
    Page_Unassigned_:
      properties:
        items:
          items:
            $ref: '#/components/schemas/Unassigned'
          type: array
          title: Items
        next:
          anyOf:
          - type: string
          - type: 'null'
          title: Next
      type: object
      required:
      - items
      - next
      title: Page[Unassigned]
    Page_Vehicle_:
      properties:
        items:
          items:
            $ref: '#/components/schemas/Vehicle'
          type: array
          title: Items
        next:
          anyOf:
          - type: string
          - type: 'null'
          title: Next
      type: object
      required:
      - items
      - next
      title: Page[Vehicle]
    Page_Webhook_:
      properties:
        items:
          items:
            $ref: '#/components/schemas/Webhook'
          type: array
          title: Items
        next:
          anyOf:
          - type: string
          - type: 'null'
          title: Next
      type: object
      required:
      - items
      - next
      title: Page[Webhook]
    Page_Yawn_:
      properties:
        items:
          items:
            $ref: '#/components/schemas/Yawn'
          type: array
          title: Items
        next:
          anyOf:
          - type: string
          - type: 'null'
          title: Next
      type: object
      required:
      - items
      - next
      title: Page[Yawn]
    PastReview:
      properties:
        status:
          type: string
          enum:
          - confirmed
          - dismissed
          - coached
          - disputed
          title: Status
        reason:
          anyOf:
          - type: string
            enum:
            - wrong
            - excused
            - wrong_driver
            - unclear
          - type: 'null'
          title: Reason
        type:
          anyOf:
          - type: string
            enum:
            - long_glance
            - time_sharing
            - phone_glances
            - phone_in_hand
            - eyes_closed
            - drowsiness
            - driver_not_visible
            - camera_blocked
            - smoking
            - no_seat_belt
          - type: 'null'
          title: Type
          description: What the event really was.
        note:
          anyOf:
          - type: string
          - type: 'null'
          title: Note
          description: For managers. It is null wherever a driver reads.
        answer:
          anyOf:
          - type: string
          - type: 'null'
          title: Answer
          description: To the driver.
        statement:
          anyOf:
          - type: string
          - type: 'null'
          title: Statement
          description: The driver's own words.
        by:
          type: string
          title: By
          description: The name of the key that made it, or `driver's link`.
        at:
          type: string
          format: date-time
          title: At
        id:
          type: string
          title: Id
        driver_id:
          anyOf:
          - type: string
          - type: 'null'
          title: Driver Id
          description: Whose event it was at the time.
        undone_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Undone At
        undone_by:
          anyOf:
          - type: string
          - type: 'null'
          title: Undone By
      type: object
      required:
      - status
      - reason
      - type
      - note
      - answer
      - statement
      - by
      - at
      - id
      - driver_id
      - undone_at
      - undone_by
      title: PastReview
    Picture:
      properties:
        t:
          type: number
          title: T
        path:
          type: string
          title: Path
      type: object
      required:
      - t
      - path
      title: Picture
    Pieces:
      properties:
        questions:
          items:
            $ref: '#/components/schemas/Question'
          type: array
          minItems: 1
          title: Questions
        size:
          type: integer
          minimum: 0.0
          title: Size
        ranges:
          items:
            prefixItems:
            - type: integer
              minimum: 0.0
            - type: integer
              minimum: 0.0
            type: array
            maxItems: 2
            minItems: 2
          type: array
          maxItems: 40000
          title: Ranges
          description: Of bytes, each from its first up to its end.
      type: object
      required:
      - questions
      - size
      - ranges
      title: Pieces
      description: Parts of one file on a card, and what is asked of it.
    Place:
      properties:
        yaw:
          type: number
          title: Yaw
        pitch:
          type: number
          title: Pitch
        name:
          type: string
          title: Name
        kind:
          type: string
          enum:
          - road
          - driving
          - distracting
          title: Kind
      type: object
      required:
      - yaw
      - pitch
      - name
      - kind
      title: Place
      description: A zone's centre, from the road centre.
    PlannedFile:
      properties:
        path:
          type: string
          title: Path
        fate:
          type: string
          enum:
          - to send
          - used for speed
          - left out
          - not sent
          - waiting
          title: Fate
        reason:
          type: string
          title: Reason
        details:
          anyOf:
          - $ref: '#/components/schemas/FileDetails'
          - type: 'null'
          description: For `PUT /imports/{sha256}`, with `size` and whose it is added.
      type: object
      required:
      - path
      - fate
      - reason
      - details
      title: PlannedFile
    Policy:
      properties:
        preset:
          type: string
          enum:
          - euro_ncap
          - eu_addw
          - attend
          title: Preset
          default: euro_ncap
        min_speed_kmh:
          type: number
          maximum: 300.0
          minimum: 0.0
          title: Min Speed Kmh
          description: 'Slower than this, the car counts as standing: the time does not count, and rules
            pause.'
          default: 20.0
        junction_speed_kmh:
          type: number
          maximum: 300.0
          minimum: 0.0
          title: Junction Speed Kmh
          description: From here on, with a steady course, no junction explains a look out of a side window.
          default: 60.0
        flicker_seconds:
          type: number
          maximum: 5.0
          minimum: 0.0
          title: Flicker Seconds
          description: A shorter return to the road does not end a look away.
          default: 0.4
        gap_seconds:
          type: number
          maximum: 10.0
          minimum: 0.0
          title: Gap Seconds
          description: A look away carries on through this much unknown time, if it is seen again after.
          default: 2.0
        long_glance_seconds:
          type: number
          maximum: 600.0
          exclusiveMinimum: 0.0
          title: Long Glance Seconds
          description: Away from the road for this long is a `long_glance`.
          default: 3.0
        fast_long_glance_seconds:
          anyOf:
          - type: number
            maximum: 600.0
            exclusiveMinimum: 0.0
          - type: 'null'
          title: Fast Long Glance Seconds
          description: 'Replaces `long_glance_seconds` from `fast_speed_kmh`, and when speed is unknown,
            if it is

            the shorter.'
        fast_speed_kmh:
          type: number
          maximum: 300.0
          minimum: 0.0
          title: Fast Speed Kmh
          default: 50.0
        down_degrees:
          anyOf:
          - type: number
            maximum: 90.0
            exclusiveMinimum: 0.0
          - type: 'null'
          title: Down Degrees
          description: If set, only a gaze this far below the road centre can be a `long_glance`.
        buffer_seconds:
          anyOf:
          - type: number
            maximum: 600.0
            exclusiveMinimum: 0.0
          - type: 'null'
          title: Buffer Seconds
          description: If set, a `long_glance` is a buffer of this size running empty.
        buffer_free_seconds:
          type: number
          maximum: 60.0
          minimum: 0.0
          title: Buffer Free Seconds
          description: Of each look at a driving zone, before it drains the buffer.
          default: 1.0
        buffer_refill_delay:
          type: number
          maximum: 60.0
          minimum: 0.0
          title: Buffer Refill Delay
          default: 0.1
        time_sharing_seconds:
          anyOf:
          - type: number
            maximum: 600.0
            exclusiveMinimum: 0.0
          - type: 'null'
          title: Time Sharing Seconds
          description: In distracting zones within the window. Null turns off `phone_glances` too.
          default: 10.0
        time_sharing_window:
          type: number
          maximum: 600.0
          exclusiveMinimum: 0.0
          title: Time Sharing Window
          default: 30.0
        time_sharing_reset:
          type: number
          maximum: 600.0
          exclusiveMinimum: 0.0
          title: Time Sharing Reset
          description: Driving attentively for this long starts the count again.
          default: 2.0
        phone_seconds:
          anyOf:
          - type: number
            maximum: 600.0
            exclusiveMinimum: 0.0
          - type: 'null'
          title: Phone Seconds
          description: A phone held for this long is `phone_in_hand`. Null turns that off.
          default: 3.0
        closure_seconds:
          type: number
          maximum: 600.0
          minimum: 0.5
          title: Closure Seconds
          description: Eyes shut for this long are `eyes_closed`.
          default: 1.0
        sleep_seconds:
          type: number
          maximum: 600.0
          exclusiveMinimum: 0.0
          title: Sleep Seconds
          description: From here on a closure is of high severity.
          default: 3.0
        perclos:
          type: number
          maximum: 1.0
          exclusiveMinimum: 0.0
          title: Perclos
          description: Eyes shut for this share of the window are `drowsiness`.
          default: 0.15
        perclos_window:
          type: number
          maximum: 600.0
          exclusiveMinimum: 0.0
          title: Perclos Window
          default: 60.0
        drowsy_signs:
          anyOf:
          - type: number
            maximum: 100.0
            minimum: 2.0
          - type: 'null'
          title: Drowsy Signs
          description: 'This many yawns and nods within their window are `drowsiness` too. A long blink
            counts

            half. Null turns that off.'
          default: 3.0
        drowsy_signs_window:
          type: number
          maximum: 300.0
          exclusiveMinimum: 0.0
          title: Drowsy Signs Window
          default: 300.0
        not_visible_seconds:
          type: number
          maximum: 600.0
          exclusiveMinimum: 0.0
          title: Not Visible Seconds
          default: 10.0
        blocked_seconds:
          type: number
          maximum: 600.0
          exclusiveMinimum: 0.0
          title: Blocked Seconds
          default: 5.0
        smoking_seconds:
          anyOf:
          - type: number
            maximum: 600.0
            exclusiveMinimum: 0.0
          - type: 'null'
          title: Smoking Seconds
          description: A cigarette seen for this long, at any speed, is `smoking`. Null turns that off.
          default: 3.0
        seat_belt_seconds:
          anyOf:
          - type: number
            maximum: 600.0
            exclusiveMinimum: 0.0
          - type: 'null'
          title: Seat Belt Seconds
          description: A belt seen to be off for this long on the move is `no_seat_belt`. Null turns that
            off.
          default: 5.0
        alert_step_seconds:
          items:
            type: number
            maximum: 600.0
            exclusiveMinimum: 0.0
          type: array
          maxItems: 2
          minItems: 2
          title: Alert Step Seconds
          description: How long after an alert starts it steps up to levels 2 and 3.
          default:
          - 2.0
          - 8.0
      additionalProperties: false
      type: object
      title: Policy
      description: A preset, and any thresholds that differ from it.
    Position:
      properties:
        latitude:
          type: number
          title: Latitude
        longitude:
          type: number
          title: Longitude
      type: object
      required:
      - latitude
      - longitude
      title: Position
    Profile:
      properties:
        format:
          type: integer
          const: 1
          title: Format
          default: 1
        estimator:
          type: string
          maxLength: 80
          pattern: ^[\w.-]+$
          title: Estimator
          description: The angles mean nothing under another one.
        seat:
          type: string
          enum:
          - left
          - right
          title: Seat
          default: left
        calibration:
          type: string
          enum:
          - provisional
          - learned
          - guided
          title: Calibration
          default: provisional
        seconds:
          type: number
          minimum: 0.0
          title: Seconds
          description: How long the driver was seen.
          default: 0
        road:
          $ref: '#/components/schemas/Angles'
          description: The road centre, from the camera.
          default:
          - 0.0
          - 0.0
        road_known:
          type: boolean
          title: Road Known
          description: Whether a provisional `road` comes from the vehicle's settings or its other drivers.
          default: false
        road_pooled:
          type: boolean
          title: Road Pooled
          description: Whether it was learned from the vehicle's short clips. That is worked out for each
            anew.
          default: false
        head_offset:
          $ref: '#/components/schemas/Angles'
          description: Head less gaze, while watching the road.
          default:
          - 0.0
          - 0.0
        open_eyes:
          type: number
          maximum: 1.0
          exclusiveMinimum: 0.0
          title: Open Eyes
          default: 0.5
        mouth_width:
          anyOf:
          - type: number
            maximum: 2.0
            exclusiveMinimum: 0.0
          - type: 'null'
          title: Mouth Width
          description: At rest, against the span of the eyes.
        face:
          anyOf:
          - $ref: '#/components/schemas/Box'
          - type: 'null'
          description: Where the face usually is in the picture.
        zones:
          patternProperties:
            ^[a-z][a-z0-9_]{0,39}$:
              $ref: '#/components/schemas/Angles'
          type: object
          maxProperties: 48
          title: Zones
          description: Centres, from the road centre.
          default: {}
        scale:
          type: number
          maximum: 2.0
          minimum: 0.3
          title: Scale
          default: 1
        scan:
          prefixItems:
          - type: number
            maximum: 30.0
            minimum: 0.0
          - type: number
            maximum: 30.0
            minimum: 0.0
          - type: number
            maximum: 30.0
            minimum: 0.0
          type: array
          maxItems: 3
          minItems: 3
          title: Scan
          description: How far the road reaches left of, right of and below its centre.
          default:
          - 8.0
          - 8.0
          - 4.0
        guide:
          anyOf:
          - $ref: '#/components/schemas/Guide'
          - type: 'null'
        classifier:
          type: string
          enum:
          - default
          - knn
          - centroid
          - tree
          - forest
          title: Classifier
          default: default
        min_ratio:
          type: number
          minimum: 1.0
          title: Min Ratio
          description: 'A paper''s classifier answers `unknown` unless its best zone is this much likelier
            than

            the next.'
          default: 1
        landmark_frame:
          anyOf:
          - prefixItems:
            - prefixItems:
              - type: number
              - type: number
              type: array
              maxItems: 2
              minItems: 2
            - prefixItems:
              - type: number
              - type: number
              type: array
              maxItems: 2
              minItems: 2
            type: array
            maxItems: 2
            minItems: 2
          - type: 'null'
          title: Landmark Frame
          description: The mean face box, in widths of the picture.
        forest:
          anyOf:
          - type: string
            contentEncoding: base64
            contentMediaType: application/octet-stream
          - type: 'null'
          title: Forest
      additionalProperties: false
      type: object
      required:
      - estimator
      title: Profile
      description: Angles are `[yaw, pitch]` in degrees.
    ProfileFile:
      properties:
        format:
          type: integer
          const: 1
          title: Format
          default: 1
        estimator:
          type: string
          maxLength: 80
          pattern: ^[\w.-]+$
          title: Estimator
          description: The angles mean nothing under another one.
        seat:
          type: string
          enum:
          - left
          - right
          title: Seat
          default: left
        calibration:
          type: string
          enum:
          - provisional
          - learned
          - guided
          title: Calibration
          default: provisional
        seconds:
          type: number
          minimum: 0.0
          title: Seconds
          description: How long the driver was seen.
          default: 0
        road:
          $ref: '#/components/schemas/Angles'
          description: The road centre, from the camera.
          default:
          - 0.0
          - 0.0
        road_known:
          type: boolean
          title: Road Known
          description: Whether a provisional `road` comes from the vehicle's settings or its other drivers.
          default: false
        road_pooled:
          type: boolean
          title: Road Pooled
          description: Whether it was learned from the vehicle's short clips. That is worked out for each
            anew.
          default: false
        head_offset:
          $ref: '#/components/schemas/Angles'
          description: Head less gaze, while watching the road.
          default:
          - 0.0
          - 0.0
        open_eyes:
          type: number
          maximum: 1.0
          exclusiveMinimum: 0.0
          title: Open Eyes
          default: 0.5
        mouth_width:
          anyOf:
          - type: number
            maximum: 2.0
            exclusiveMinimum: 0.0
          - type: 'null'
          title: Mouth Width
          description: At rest, against the span of the eyes.
        face:
          anyOf:
          - $ref: '#/components/schemas/Box'
          - type: 'null'
          description: Where the face usually is in the picture.
        zones:
          patternProperties:
            ^[a-z][a-z0-9_]{0,39}$:
              $ref: '#/components/schemas/Angles'
          type: object
          maxProperties: 48
          title: Zones
          description: Centres, from the road centre.
          default: {}
        scale:
          type: number
          maximum: 2.0
          minimum: 0.3
          title: Scale
          default: 1
        scan:
          prefixItems:
          - type: number
            maximum: 30.0
            minimum: 0.0
          - type: number
            maximum: 30.0
            minimum: 0.0
          - type: number
            maximum: 30.0
            minimum: 0.0
          type: array
          maxItems: 3
          minItems: 3
          title: Scan
          description: How far the road reaches left of, right of and below its centre.
          default:
          - 8.0
          - 8.0
          - 4.0
        guide:
          anyOf:
          - $ref: '#/components/schemas/Guide'
          - type: 'null'
        classifier:
          type: string
          enum:
          - default
          - knn
          - centroid
          - tree
          - forest
          title: Classifier
          default: default
        min_ratio:
          type: number
          minimum: 1.0
          title: Min Ratio
          description: 'A paper''s classifier answers `unknown` unless its best zone is this much likelier
            than

            the next.'
          default: 1
        landmark_frame:
          anyOf:
          - prefixItems:
            - prefixItems:
              - type: number
              - type: number
              type: array
              maxItems: 2
              minItems: 2
            - prefixItems:
              - type: number
              - type: number
              type: array
              maxItems: 2
              minItems: 2
            type: array
            maxItems: 2
            minItems: 2
          - type: 'null'
          title: Landmark Frame
          description: The mean face box, in widths of the picture.
        forest:
          anyOf:
          - type: string
            contentEncoding: base64
            contentMediaType: application/octet-stream
          - type: 'null'
          title: Forest
      additionalProperties: false
      type: object
      required:
      - estimator
      title: ProfileFile
      description: The whole profile, as `gazeway analyze --profile` reads it.
    ProfileSummary:
      properties:
        id:
          type: string
          title: Id
        driver_id:
          type: string
          title: Driver Id
        vehicle_id:
          anyOf:
          - type: string
          - type: 'null'
          title: Vehicle Id
        version:
          type: integer
          title: Version
          description: Rises with each profile of this driver in this vehicle.
        origin:
          type: string
          enum:
          - learned
          - guided
          - imported
          title: Origin
        estimator:
          type: string
          title: Estimator
        seat:
          type: string
          enum:
          - left
          - right
          title: Seat
        calibration:
          type: string
          enum:
          - provisional
          - learned
          - guided
          title: Calibration
        classifier:
          type: string
          enum:
          - default
          - knn
          - centroid
          - tree
          - forest
          title: Classifier
        seconds:
          type: number
          title: Seconds
        road:
          $ref: '#/components/schemas/Angles'
        zones:
          additionalProperties:
            $ref: '#/components/schemas/Angles'
          type: object
          title: Zones
        quality:
          anyOf:
          - $ref: '#/components/schemas/Quality'
          - type: 'null'
        updated_at:
          type: string
          format: date-time
          title: Updated At
      type: object
      required:
      - id
      - driver_id
      - vehicle_id
      - version
      - origin
      - estimator
      - seat
      - calibration
      - classifier
      - seconds
      - road
      - zones
      - quality
      - updated_at
      title: ProfileSummary
    Quality:
      properties:
        verdict:
          type: string
          enum:
          - good
          - usable
          title: Verdict
        zones:
          additionalProperties:
            $ref: '#/components/schemas/ZoneQuality'
          type: object
          title: Zones
        overlaps:
          items:
            prefixItems:
            - type: string
            - type: string
            type: array
            maxItems: 2
            minItems: 2
          type: array
          title: Overlaps
        redo:
          items:
            type: string
          type: array
          title: Redo
        missing:
          items:
            type: string
          type: array
          title: Missing
      type: object
      required:
      - verdict
      - zones
      - overlaps
      - redo
      - missing
      title: Quality
      description: Angles are degrees from the road centre.
    Question:
      properties:
        about:
          type: string
          enum:
          - telemetry
          - face
          - log
          title: About
        path:
          type: string
          title: Path
        clip:
          type: string
          title: Clip
          default: ''
      type: object
      required:
      - about
      - path
      title: Question
    Ranking:
      properties:
        from:
          type: string
          format: date-time
          title: From
        to:
          type: string
          format: date-time
          title: To
        items:
          items:
            $ref: '#/components/schemas/Driver'
          type: array
          title: Items
        next:
          anyOf:
          - type: string
          - type: 'null'
          title: Next
        total:
          type: integer
          title: Total
          description: The drivers on all of its pages.
      type: object
      required:
      - from
      - to
      - items
      - next
      - total
      title: Ranking
    Rating:
      properties:
        right:
          type: integer
          title: Right
          default: 0
        wrong:
          type: integer
          title: Wrong
          default: 0
        unclear:
          type: integer
          title: Unclear
          description: 'Reviewed, but in neither of those: disputed, or dismissed as unclear or with no
            reason.'
          default: 0
        unreviewed:
          type: integer
          title: Unreviewed
          default: 0
        precision:
          anyOf:
          - type: number
          - type: 'null'
          title: Precision
          description: '`right` over `right` and `wrong`. Null while there are none.'
        interval:
          anyOf:
          - items:
              type: number
            type: array
            maxItems: 2
            minItems: 2
          - type: 'null'
          title: Interval
          description: Wilson's, at 95%.
      type: object
      title: Rating
    Readiness:
      properties:
        status:
          type: string
          title: Status
          default: ok
        estimators:
          items:
            type: string
          type: array
          title: Estimators
          description: Those that have a worker.
        unavailable:
          items:
            type: string
          type: array
          title: Unavailable
          description: '`blobs` or `queue`. The status is then `degraded`: polls work, and clips may not.'
      type: object
      required:
      - estimators
      - unavailable
      title: Readiness
    Recording:
      properties:
        id:
          type: string
          title: Id
        driver_id:
          anyOf:
          - type: string
          - type: 'null'
          title: Driver Id
          description: Null unless one driver has all of it.
        source:
          type: string
          title: Source
        status:
          type: string
          enum:
          - queued
          - processing
          - live
          - done
          - failed
          title: Status
        progress:
          type: number
          title: Progress
        started_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Started At
        duration:
          anyOf:
          - type: number
          - type: 'null'
          title: Duration
        estimator:
          type: string
          title: Estimator
        seat:
          type: string
          enum:
          - left
          - right
          title: Seat
        mirrored:
          type: boolean
          title: Mirrored
        calibration:
          anyOf:
          - type: string
            enum:
            - provisional
            - learned
            - guided
          - type: 'null'
          title: Calibration
        classifier:
          anyOf:
          - type: string
          - type: 'null'
          title: Classifier
          description: The method that chose the zones.
        score:
          anyOf:
          - type: integer
          - type: 'null'
          title: Score
          description: Its own, with its tentative events.
        score_interval:
          anyOf:
          - items:
              type: integer
            type: array
            maxItems: 2
            minItems: 2
          - type: 'null'
          title: Score Interval
          description: The low and high end of the scores that the evidence allows, at 90%.
        coverage:
          anyOf:
          - type: number
          - type: 'null'
          title: Coverage
        unknown_motion:
          type: boolean
          title: Unknown Motion
          description: The score rests mostly on time with no speed, so the car may have stood.
        zone_seconds:
          additionalProperties:
            type: number
          type: object
          title: Zone Seconds
        warnings:
          items:
            type: string
          type: array
          title: Warnings
        error:
          anyOf:
          - type: string
          - type: 'null'
          title: Error
        vehicle_id:
          anyOf:
          - type: string
          - type: 'null'
          title: Vehicle Id
        backend:
          type: string
          enum:
          - onnx
          - forest
          title: Backend
        dated:
          type: boolean
          title: Dated
          description: False if `started_at` is in `doubt`, or only the time of the upload.
        dated_by:
          anyOf:
          - type: string
            enum:
            - gps
            - clock
            - overlay
          - type: 'null'
          title: Dated By
          description: Where in the file its time was found. Null if it was given.
        time_zone:
          anyOf:
          - type: string
          - type: 'null'
          title: Time Zone
          description: That its camera's clock was read in.
        claims:
          $ref: '#/components/schemas/Claims'
          description: What each source said of its start.
        doubt:
          anyOf:
          - type: string
          - type: 'null'
          title: Doubt
          description: Why its time is unsure. Until that is settled, no assignment says who drove.
        withheld_seconds:
          type: number
          title: Withheld Seconds
          description: They may be an erased driver's, and are neither scored nor shown.
        clash_seconds:
          type: number
          title: Clash Seconds
          description: For which its driver is recorded elsewhere too. Both recordings count.
        triggered:
          type: boolean
          title: Triggered
        alarm:
          anyOf:
          - $ref: '#/components/schemas/Alarm'
          - type: 'null'
        sha256:
          type: string
          title: Sha256
        file_name:
          anyOf:
          - type: string
          - type: 'null'
          title: File Name
        reference:
          anyOf:
          - type: string
          - type: 'null'
          title: Reference
          description: The sender's own.
        sent_by:
          anyOf:
          - type: string
          - type: 'null'
          title: Sent By
          description: The name of the key that sent it.
        received_at:
          type: string
          format: date-time
          title: Received At
        counted_seconds:
          anyOf:
          - type: number
          - type: 'null'
          title: Counted Seconds
          description: 'Its time that counts: less than `duration` if it repeats another clip.'
        video_kept:
          type: boolean
          title: Video Kept
        rescoring:
          type: boolean
          title: Rescoring
          description: Whether a change is still being worked into these results.
        interruption:
          anyOf:
          - type: string
          - type: 'null'
          title: Interruption
          description: Why a stream was ended by Gazeway and not by its sender. Its results stop there.
        queue_position:
          anyOf:
          - type: integer
          - type: 'null'
          title: Queue Position
          description: 'While it is queued: its place among the fleet''s clips, from 1.'
      type: object
      required:
      - id
      - driver_id
      - source
      - status
      - progress
      - started_at
      - duration
      - estimator
      - seat
      - mirrored
      - calibration
      - classifier
      - score
      - score_interval
      - coverage
      - unknown_motion
      - zone_seconds
      - warnings
      - error
      - vehicle_id
      - backend
      - dated
      - dated_by
      - time_zone
      - claims
      - doubt
      - withheld_seconds
      - clash_seconds
      - triggered
      - alarm
      - sha256
      - file_name
      - reference
      - sent_by
      - received_at
      - counted_seconds
      - video_kept
      - rescoring
      - interruption
      - queue_position
      title: Recording
    RecordingEnded:
      properties:
        type:
          type: string
          const: recording.ended
          title: Type
        timestamp:
          type: string
          format: date-time
          title: Timestamp
        data:
          $ref: '#/components/schemas/Recording'
      type: object
      required:
      - type
      - timestamp
      - data
      title: RecordingEnded
    Replay:
      properties:
        replayed:
          type: integer
          title: Replayed
      type: object
      required:
      - replayed
      title: Replay
    ReplayPeriod:
      properties:
        from:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: From
        to:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: To
      additionalProperties: false
      type: object
      title: ReplayPeriod
      description: When the messages were made. An end that is left out is open.
    Reseated:
      properties:
        corrected:
          type: integer
          title: Corrected
          description: Recordings that are judged again for this seat.
          default: 0
        to_send_again:
          type: integer
          title: To Send Again
          description: Recordings in which another face sits there. They count for nobody meanwhile.
          default: 0
      type: object
      title: Reseated
    Retraction:
      properties:
        id:
          type: string
          title: Id
        version:
          type: integer
          title: Version
        reason:
          type: string
          enum:
          - withdrawn
          - dismissed
          - tentative
          - erased
          title: Reason
        withdrawn:
          type: boolean
          title: Withdrawn
        updated_at:
          type: string
          format: date-time
          title: Updated At
      type: object
      required:
      - id
      - version
      - reason
      - withdrawn
      - updated_at
      title: Retraction
      description: An event stands no longer. This says nothing of whose it was, or what.
    Review:
      properties:
        status:
          type: string
          enum:
          - confirmed
          - dismissed
          - coached
          - disputed
          title: Status
        reason:
          anyOf:
          - type: string
            enum:
            - wrong
            - excused
            - wrong_driver
            - unclear
          - type: 'null'
          title: Reason
        type:
          anyOf:
          - type: string
            enum:
            - long_glance
            - time_sharing
            - phone_glances
            - phone_in_hand
            - eyes_closed
            - drowsiness
            - driver_not_visible
            - camera_blocked
            - smoking
            - no_seat_belt
          - type: 'null'
          title: Type
          description: What the event really was.
        note:
          anyOf:
          - type: string
          - type: 'null'
          title: Note
          description: For managers. It is null wherever a driver reads.
        answer:
          anyOf:
          - type: string
          - type: 'null'
          title: Answer
          description: To the driver.
        statement:
          anyOf:
          - type: string
          - type: 'null'
          title: Statement
          description: The driver's own words.
        by:
          type: string
          title: By
          description: The name of the key that made it, or `driver's link`.
        at:
          type: string
          format: date-time
          title: At
      type: object
      required:
      - status
      - reason
      - type
      - note
      - answer
      - statement
      - by
      - at
      title: Review
    Rotation:
      properties:
        overlap_seconds:
          type: integer
          maximum: 604800.0
          minimum: 0.0
          title: Overlap Seconds
          description: How long the old secret signs too. With 0, every old secret stops at once.
          default: 86400
      additionalProperties: false
      type: object
      title: Rotation
    Scored:
      properties:
        from:
          type: string
          format: date-time
          title: From
        to:
          type: string
          format: date-time
          title: To
        score:
          anyOf:
          - type: integer
          - type: 'null'
          title: Score
          description: 0 attentive to 100. Null if the driver was never seen.
        score_interval:
          anyOf:
          - items:
              type: integer
            type: array
            maxItems: 2
            minItems: 2
          - type: 'null'
          title: Score Interval
          description: The low and high end of the scores that the evidence allows, at 90%.
        observed_seconds:
          type: number
          title: Observed Seconds
        provisional_seconds:
          type: number
          title: Provisional Seconds
          description: The part of `observed_seconds` from before the road centre was known.
        driven_seconds:
          type: number
          title: Driven Seconds
          description: 'Before a working camera that sends only alarms: by telematics, or else the assignments.'
        coverage:
          anyOf:
          - type: number
          - type: 'null'
          title: Coverage
        unknown_motion:
          type: boolean
          title: Unknown Motion
          description: The score rests mostly on time with no speed, so the car may have stood.
        factors:
          items:
            $ref: '#/components/schemas/Factor'
          type: array
          title: Factors
          description: They add up to the score.
        events:
          additionalProperties:
            type: integer
          type: object
          title: Events
        tentative_events:
          type: integer
          title: Tentative Events
          description: They are in neither `events` nor the score.
      type: object
      required:
      - from
      - to
      - score
      - score_interval
      - observed_seconds
      - provisional_seconds
      - driven_seconds
      - coverage
      - unknown_motion
      - factors
      - events
      - tentative_events
      title: Scored
    SignInEnd:
      properties:
        fleet_id:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Fleet Id
        ticket:
          type: string
          maxLength: 8000
          minLength: 43
          pattern: ^[ -~]+$
          title: Ticket
        state:
          type: string
          maxLength: 8000
          pattern: ^[ -~]+$
          title: State
        code:
          type: string
          maxLength: 8000
          pattern: ^[ -~]+$
          title: Code
      additionalProperties: false
      type: object
      required:
      - fleet_id
      - ticket
      - state
      - code
      title: SignInEnd
      description: '`fleet_id` is the one in the address that the browser came back to.'
    SignInStart:
      properties:
        fleet_id:
          type: string
          maxLength: 128
          pattern: ^[^\x00-\x1f\x7f/]+$
          title: Fleet Id
      additionalProperties: false
      type: object
      required:
      - fleet_id
      title: SignInStart
    Speeds:
      properties:
        kmh:
          items:
            anyOf:
            - type: number
              maximum: 400.0
              minimum: 0.0
            - type: 'null'
          type: array
          minItems: 1
          title: Kmh
        times:
          anyOf:
          - items:
              type: number
            type: array
          - type: 'null'
          title: Times
        wall_clock:
          type: boolean
          title: Wall Clock
          default: false
        from_receiver:
          type: boolean
          title: From Receiver
          default: false
        course:
          anyOf:
          - items:
              anyOf:
              - type: number
                maximum: 360.0
                minimum: 0.0
              - type: 'null'
            type: array
          - type: 'null'
          title: Course
        latitude:
          anyOf:
          - items:
              anyOf:
              - type: number
                maximum: 90.0
                minimum: -90.0
              - type: 'null'
            type: array
          - type: 'null'
          title: Latitude
        longitude:
          anyOf:
          - items:
              anyOf:
              - type: number
                maximum: 180.0
                minimum: -180.0
              - type: 'null'
            type: array
          - type: 'null'
          title: Longitude
      additionalProperties: false
      type: object
      required:
      - kmh
      title: Speeds
    State:
      properties:
        t:
          type: number
          title: T
        zone:
          type: string
          title: Zone
        confidence:
          type: number
          title: Confidence
        reason:
          anyOf:
          - type: string
          - type: 'null'
          title: Reason
          description: Why the zone is `unknown`.
        gaze:
          anyOf:
          - $ref: '#/components/schemas/Gaze'
          - type: 'null'
        head:
          anyOf:
          - $ref: '#/components/schemas/Head'
          - type: 'null'
        eye_openness:
          anyOf:
          - type: number
          - type: 'null'
          title: Eye Openness
        speed_kmh:
          anyOf:
          - type: number
          - type: 'null'
          title: Speed Kmh
          description: The speed that it was judged at. Null where that is unknown.
        mouth_openness:
          anyOf:
          - type: number
          - type: 'null'
          title: Mouth Openness
          description: From 0 for shut to 1 for the widest yawn.
        phone:
          anyOf:
          - type: number
          - type: 'null'
          title: Phone
          description: How likely it is that the driver holds a phone. From 0.5 it counts.
        gaze_error:
          anyOf:
          - type: number
          - type: 'null'
          title: Gaze Error
          description: 'How far off `gaze` may be: a standard deviation on each axis, in degrees.'
        cigarette:
          anyOf:
          - type: number
          - type: 'null'
          title: Cigarette
          description: How likely it is that the driver has a cigarette. From 0.5 it counts.
        belt:
          anyOf:
          - type: number
          - type: 'null'
          title: Belt
          description: How likely it is that the belt is on. Under 0.5 it counts as off. Null where it
            could not be seen.
        type:
          type: string
          const: state
          title: Type
          default: state
        recording_id:
          type: string
          title: Recording Id
        driver_id:
          anyOf:
          - type: string
          - type: 'null'
          title: Driver Id
        at:
          type: string
          format: date-time
          title: At
        kind:
          anyOf:
          - type: string
            enum:
            - road
            - driving
            - distracting
          - type: 'null'
          title: Kind
        alert:
          anyOf:
          - $ref: '#/components/schemas/Alert'
          - type: 'null'
        calibration:
          type: string
          enum:
          - provisional
          - learned
          - guided
          title: Calibration
        direction:
          anyOf:
          - $ref: '#/components/schemas/Gaze'
          - type: 'null'
          description: The gaze from the road centre.
        face:
          anyOf:
          - $ref: '#/components/schemas/Box'
          - type: 'null'
      type: object
      required:
      - t
      - zone
      - confidence
      - reason
      - gaze
      - head
      - eye_openness
      - speed_kmh
      - mouth_openness
      - phone
      - gaze_error
      - cigarette
      - belt
      - recording_id
      - at
      - kind
      - alert
      - calibration
      - direction
      - face
      title: State
      description: One decision.
    Stint:
      properties:
        start:
          type: number
          title: Start
        end:
          type: number
          title: End
        driver_id:
          anyOf:
          - type: string
          - type: 'null'
          title: Driver Id
        assignment_id:
          anyOf:
          - type: string
          - type: 'null'
          title: Assignment Id
      type: object
      required:
      - start
      - end
      - driver_id
      - assignment_id
      title: Stint
    Strip:
      properties:
        duration:
          type: number
          title: Duration
          description: Of the event.
        frames:
          items:
            $ref: '#/components/schemas/StripFrame'
          type: array
          title: Frames
        samples:
          items:
            $ref: '#/components/schemas/StripSample'
          type: array
          title: Samples
      type: object
      required:
      - duration
      - frames
      - samples
      title: Strip
      description: Each `t` is in seconds from the event's start, and so negative before it.
    StripFrame:
      properties:
        t:
          type: number
          title: T
        jpeg:
          type: string
          title: Jpeg
          description: In base64.
      type: object
      required:
      - t
      - jpeg
      title: StripFrame
    StripSample:
      properties:
        t:
          type: number
          title: T
        gaze_yaw:
          anyOf:
          - type: number
          - type: 'null'
          title: Gaze Yaw
        gaze_pitch:
          anyOf:
          - type: number
          - type: 'null'
          title: Gaze Pitch
        eye_openness:
          anyOf:
          - type: number
          - type: 'null'
          title: Eye Openness
      type: object
      required:
      - t
      - gaze_yaw
      - gaze_pitch
      - eye_openness
      title: StripSample
    Telematics:
      properties:
        header:
          items:
            type: string
          type: array
          title: Header
          description: The file's own titles.
          default: []
        columns:
          additionalProperties:
            items:
              type: string
            type: array
          type: object
          title: Columns
          description: The titles that were read as each column.
          default: {}
        used:
          type: integer
          title: Used
        left_out:
          type: integer
          title: Left Out
        vehicles:
          items:
            $ref: '#/components/schemas/VehicleTelematics'
          type: array
          title: Vehicles
        matched_vehicles:
          additionalProperties:
            type: string
          type: object
          title: Matched Vehicles
          description: Each id that the file spells otherwise, and the fleet's own.
      type: object
      required:
      - used
      - left_out
      - vehicles
      - matched_vehicles
      title: Telematics
    ThresholdInfo:
      properties:
        name:
          type: string
          title: Name
        description:
          type: string
          title: Description
        optional:
          type: boolean
          title: Optional
          description: It can be null, which turns it off.
      type: object
      required:
      - name
      - description
      - optional
      title: ThresholdInfo
    TypeRating:
      properties:
        right:
          type: integer
          title: Right
          default: 0
        wrong:
          type: integer
          title: Wrong
          default: 0
        unclear:
          type: integer
          title: Unclear
          description: 'Reviewed, but in neither of those: disputed, or dismissed as unclear or with no
            reason.'
          default: 0
        unreviewed:
          type: integer
          title: Unreviewed
          default: 0
        precision:
          anyOf:
          - type: number
          - type: 'null'
          title: Precision
          description: '`right` over `right` and `wrong`. Null while there are none.'
        interval:
          anyOf:
          - items:
              type: number
            type: array
            maxItems: 2
            minItems: 2
          - type: 'null'
          title: Interval
          description: Wilson's, at 95%.
        type:
          type: string
          enum:
          - long_glance
          - time_sharing
          - phone_glances
          - phone_in_hand
          - eyes_closed
          - drowsiness
          - driver_not_visible
          - camera_blocked
          - smoking
          - no_seat_belt
          title: Type
        missed:
          type: integer
          title: Missed
          description: Events of this type that a reviewer added, or corrected from another.
          default: 0
      type: object
      required:
      - type
      title: TypeRating
    Unassigned:
      properties:
        from:
          type: string
          format: date-time
          title: From
        to:
          type: string
          format: date-time
          title: To
        score:
          anyOf:
          - type: integer
          - type: 'null'
          title: Score
          description: 0 attentive to 100. Null if the driver was never seen.
        score_interval:
          anyOf:
          - items:
              type: integer
            type: array
            maxItems: 2
            minItems: 2
          - type: 'null'
          title: Score Interval
          description: The low and high end of the scores that the evidence allows, at 90%.
        observed_seconds:
          type: number
          title: Observed Seconds
        provisional_seconds:
          type: number
          title: Provisional Seconds
          description: The part of `observed_seconds` from before the road centre was known.
        driven_seconds:
          type: number
          title: Driven Seconds
          description: 'Before a working camera that sends only alarms: by telematics, or else the assignments.'
        coverage:
          anyOf:
          - type: number
          - type: 'null'
          title: Coverage
        unknown_motion:
          type: boolean
          title: Unknown Motion
          description: The score rests mostly on time with no speed, so the car may have stood.
        factors:
          items:
            $ref: '#/components/schemas/Factor'
          type: array
          title: Factors
          description: They add up to the score.
        events:
          additionalProperties:
            type: integer
          type: object
          title: Events
        tentative_events:
          type: integer
          title: Tentative Events
          description: They are in neither `events` nor the score.
        undated_recordings:
          items:
            type: string
          type: array
          title: Undated Recordings
          description: 'Those in it with no sure time. No assignment reaches them: correct each one instead.'
      type: object
      required:
      - from
      - to
      - score
      - score_interval
      - observed_seconds
      - provisional_seconds
      - driven_seconds
      - coverage
      - unknown_motion
      - factors
      - events
      - tentative_events
      - undated_recordings
      title: Unassigned
    Vehicle:
      properties:
        id:
          type: string
          title: Id
        seat:
          type: string
          enum:
          - left
          - right
          title: Seat
        mirrored:
          type: boolean
          title: Mirrored
        backend:
          type: string
          enum:
          - onnx
          - forest
          title: Backend
        camera:
          anyOf:
          - $ref: '#/components/schemas/CameraPlace'
          - type: 'null'
        time_zone:
          anyOf:
          - type: string
          - type: 'null'
          title: Time Zone
        gps_time:
          anyOf:
          - type: string
            enum:
            - utc
            - local
          - type: 'null'
          title: Gps Time
        groups:
          items:
            type: string
          type: array
          title: Groups
          default: []
        retired:
          type: boolean
          title: Retired
        last_seen:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Last Seen
          description: The end of its newest recording.
      type: object
      required:
      - id
      - seat
      - mirrored
      - backend
      - camera
      - time_zone
      - gps_time
      - retired
      title: Vehicle
    VehicleChange:
      properties:
        seat:
          anyOf:
          - type: string
            enum:
            - left
            - right
          - type: 'null'
          title: Seat
        mirrored:
          anyOf:
          - type: boolean
          - type: 'null'
          title: Mirrored
        backend:
          anyOf:
          - type: string
            enum:
            - onnx
            - forest
          - type: 'null'
          title: Backend
        camera:
          anyOf:
          - $ref: '#/components/schemas/CameraPlace'
          - type: string
            enum:
            - ahead
            - steering_column
            - rear_mirror
            - dash_center
            - a_pillar
          - type: 'null'
          title: Camera
        time_zone:
          anyOf:
          - type: string
          - type: 'null'
          title: Time Zone
          description: Of its camera's clock and its telematics. Null leaves it to the fleet's.
        gps_time:
          anyOf:
          - type: string
            enum:
            - utc
            - local
          - type: 'null'
          title: Gps Time
          description: '`local` for a camera that writes local time as GPS time. Null leaves it to each
            clip.'
        groups:
          anyOf:
          - items:
              type: string
              maxLength: 128
              pattern: ^[^\x00-\x1f\x7f/]+$
            type: array
            maxItems: 100
          - type: 'null'
          title: Groups
          description: In place of those so far.
        retired:
          anyOf:
          - type: boolean
          - type: 'null'
          title: Retired
          description: Takes it out of the list until it drives again, and keeps its records.
      additionalProperties: false
      type: object
      title: VehicleChange
      description: What is left out stays as it is.
    VehicleDistraction:
      properties:
        from:
          type: string
          format: date-time
          title: From
        to:
          type: string
          format: date-time
          title: To
        score:
          anyOf:
          - type: integer
          - type: 'null'
          title: Score
          description: 0 attentive to 100. Null if the driver was never seen.
        score_interval:
          anyOf:
          - items:
              type: integer
            type: array
            maxItems: 2
            minItems: 2
          - type: 'null'
          title: Score Interval
          description: The low and high end of the scores that the evidence allows, at 90%.
        observed_seconds:
          type: number
          title: Observed Seconds
        provisional_seconds:
          type: number
          title: Provisional Seconds
          description: The part of `observed_seconds` from before the road centre was known.
        driven_seconds:
          type: number
          title: Driven Seconds
          description: 'Before a working camera that sends only alarms: by telematics, or else the assignments.'
        coverage:
          anyOf:
          - type: number
          - type: 'null'
          title: Coverage
        unknown_motion:
          type: boolean
          title: Unknown Motion
          description: The score rests mostly on time with no speed, so the car may have stood.
        factors:
          items:
            $ref: '#/components/schemas/Factor'
          type: array
          title: Factors
          description: They add up to the score.
        events:
          additionalProperties:
            type: integer
          type: object
          title: Events
        tentative_events:
          type: integer
          title: Tentative Events
          description: They are in neither `events` nor the score.
        vehicle_id:
          type: string
          title: Vehicle Id
        unassigned_seconds:
          type: number
          title: Unassigned Seconds
          description: The part of `observed_seconds` that counts against no driver.
        now:
          anyOf:
          - $ref: '#/components/schemas/State'
          - type: 'null'
          description: Null unless a stream is live.
      type: object
      required:
      - from
      - to
      - score
      - score_interval
      - observed_seconds
      - provisional_seconds
      - driven_seconds
      - coverage
      - unknown_motion
      - factors
      - events
      - tentative_events
      - vehicle_id
      - unassigned_seconds
      title: VehicleDistraction
    VehicleTelematics:
      properties:
        vehicle_id:
          type: string
          title: Vehicle Id
        new_vehicle:
          type: boolean
          title: New Vehicle
          description: The fleet had none with this id, which may mean that the two systems name it differently.
        used:
          type: integer
          title: Used
          description: Rows.
        left_out:
          additionalProperties:
            type: integer
          type: object
          title: Left Out
          description: Rows, by reason.
        first:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: First
        last:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Last
        seconds:
          type: number
          title: Seconds
          description: Whose speed is now known.
        recordings:
          type: integer
          title: Recordings
          description: In that period so far. With none, check the time zone, unless the video is still
            to come.
      type: object
      required:
      - vehicle_id
      - new_vehicle
      - used
      - left_out
      - first
      - last
      - seconds
      - recordings
      title: VehicleTelematics
    Verdict:
      properties:
        status:
          type: string
          enum:
          - confirmed
          - dismissed
          - coached
          - disputed
          title: Status
        reason:
          anyOf:
          - type: string
            enum:
            - wrong
            - excused
            - wrong_driver
            - unclear
          - type: 'null'
          title: Reason
          description: 'Of a dismissal: it did not happen, is excused, was not this driver, or cannot
            be told.'
        type:
          anyOf:
          - type: string
            enum:
            - long_glance
            - time_sharing
            - phone_glances
            - phone_in_hand
            - eyes_closed
            - drowsiness
            - driver_not_visible
            - camera_blocked
            - smoking
            - no_seat_belt
          - type: 'null'
          title: Type
          description: What it really was, if it is confirmed as another kind.
        note:
          anyOf:
          - type: string
            maxLength: 2000
            pattern: ^[^\x00]*$
          - type: 'null'
          title: Note
          description: For managers. The driver never sees it.
        answer:
          anyOf:
          - type: string
            maxLength: 2000
            pattern: ^[^\x00]*$
          - type: 'null'
          title: Answer
          description: To the driver, who reads it by their link.
        statement:
          anyOf:
          - type: string
            maxLength: 2000
            pattern: ^[^\x00]*$
          - type: 'null'
          title: Statement
          description: The driver's own words.
      additionalProperties: false
      type: object
      required:
      - status
      title: Verdict
    Webhook:
      properties:
        id:
          type: string
          title: Id
        url:
          type: string
          title: Url
        types:
          items:
            type: string
            enum:
            - event.created
            - event.updated
            - event.retracted
            - recording.ended
            - assignment.ended
            - assignment.updated
          type: array
          title: Types
        enabled:
          type: boolean
          title: Enabled
        paused:
          type: boolean
          title: Paused
        failing_since:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Failing Since
          description: The first failed try since the last success. Null while messages get through.
        disabled_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Disabled At
        disabled_reason:
          anyOf:
          - type: string
            enum:
            - gone
            - failing
            - manual
          - type: 'null'
          title: Disabled Reason
          description: '`gone` after a 410, `failing` after days without a success, or `manual`.'
        paused_until:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Paused Until
          description: The receiver asked for a pause, or is overloaded.
        old_secrets_until:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Old Secrets Until
          description: When the overlap after a rotation ends.
      type: object
      required:
      - id
      - url
      - types
      - enabled
      - paused
      - failing_since
      - disabled_at
      - disabled_reason
      - paused_until
      - old_secrets_until
      title: Webhook
    WebhookChange:
      properties:
        url:
          anyOf:
          - type: string
            maxLength: 2083
            minLength: 1
            format: uri
          - type: 'null'
          title: Url
        types:
          anyOf:
          - items:
              type: string
              enum:
              - event.created
              - event.updated
              - event.retracted
              - recording.ended
              - assignment.ended
              - assignment.updated
            type: array
            minItems: 1
          - type: 'null'
          title: Types
        enabled:
          anyOf:
          - type: boolean
          - type: 'null'
          title: Enabled
        paused:
          anyOf:
          - type: boolean
          - type: 'null'
          title: Paused
          description: While it is, messages wait. They go out by themselves afterwards.
      additionalProperties: false
      type: object
      title: WebhookChange
    WebhookWithSecret:
      properties:
        id:
          type: string
          title: Id
        url:
          type: string
          title: Url
        types:
          items:
            type: string
            enum:
            - event.created
            - event.updated
            - event.retracted
            - recording.ended
            - assignment.ended
            - assignment.updated
          type: array
          title: Types
        enabled:
          type: boolean
          title: Enabled
        paused:
          type: boolean
          title: Paused
        failing_since:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Failing Since
          description: The first failed try since the last success. Null while messages get through.
        disabled_at:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Disabled At
        disabled_reason:
          anyOf:
          - type: string
            enum:
            - gone
            - failing
            - manual
          - type: 'null'
          title: Disabled Reason
          description: '`gone` after a 410, `failing` after days without a success, or `manual`.'
        paused_until:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Paused Until
          description: The receiver asked for a pause, or is overloaded.
        old_secrets_until:
          anyOf:
          - type: string
            format: date-time
          - type: 'null'
          title: Old Secrets Until
          description: When the overlap after a rotation ends.
        secret:
          type: string
          title: Secret
          description: For checking signatures. Shown only now.
      type: object
      required:
      - id
      - url
      - types
      - enabled
      - paused
      - failing_since
      - disabled_at
      - disabled_reason
      - paused_until
      - old_secrets_until
      - secret
      title: WebhookWithSecret
    WeekRating:
      properties:
        right:
          type: integer
          title: Right
          default: 0
        wrong:
          type: integer
          title: Wrong
          default: 0
        unclear:
          type: integer
          title: Unclear
          description: 'Reviewed, but in neither of those: disputed, or dismissed as unclear or with no
            reason.'
          default: 0
        unreviewed:
          type: integer
          title: Unreviewed
          default: 0
        precision:
          anyOf:
          - type: number
          - type: 'null'
          title: Precision
          description: '`right` over `right` and `wrong`. Null while there are none.'
        interval:
          anyOf:
          - items:
              type: number
            type: array
            maxItems: 2
            minItems: 2
          - type: 'null'
          title: Interval
          description: Wilson's, at 95%.
        week:
          type: string
          format: date
          title: Week
          description: Its Monday, in the fleet's time zone.
      type: object
      required:
      - week
      title: WeekRating
    Yawn:
      properties:
        start:
          type: number
          title: Start
        end:
          type: number
          title: End
      type: object
      required:
      - start
      - end
      title: Yawn
    Zone:
      properties:
        name:
          type: string
          pattern: ^[a-z][a-z0-9_]{0,39}$
          title: Name
        kind:
          type: string
          enum:
          - road
          - driving
          - distracting
          title: Kind
        yaw:
          anyOf:
          - type: number
            maximum: 120.0
            minimum: -120.0
          - type: 'null'
          title: Yaw
          description: Degrees right of the road centre
        pitch:
          anyOf:
          - type: number
            maximum: 80.0
            minimum: -80.0
          - type: 'null'
          title: Pitch
          description: Degrees above the road centre
        phone:
          type: boolean
          title: Phone
          description: Repeated looks here are `phone_glances`
          default: false
      additionalProperties: false
      type: object
      required:
      - name
      - kind
      title: Zone
      description: A place to look. A built-in zone needs only its name.
    ZoneFigures:
      properties:
        count:
          type: integer
          title: Count
        mean_seconds:
          type: number
          title: Mean Seconds
        total_seconds:
          type: number
          title: Total Seconds
        share_over_2s:
          type: number
          title: Share Over 2S
      type: object
      required:
      - count
      - mean_seconds
      - total_seconds
      - share_over_2s
      title: ZoneFigures
    ZoneQuality:
      properties:
        seconds:
          type: number
          title: Seconds
        yaw:
          anyOf:
          - type: number
          - type: 'null'
          title: Yaw
        pitch:
          anyOf:
          - type: number
          - type: 'null'
          title: Pitch
        spread:
          anyOf:
          - type: number
          - type: 'null'
          title: Spread
        problem:
          anyOf:
          - type: string
          - type: 'null'
          title: Problem
      type: object
      required:
      - seconds
      title: ZoneQuality
    ZoneSet:
      properties:
        name:
          type: string
          pattern: ^[a-z][a-z0-9_]{0,39}$
          title: Name
          default: custom
        zones:
          items:
            $ref: '#/components/schemas/Zone'
          type: array
          maxItems: 32
          minItems: 2
          title: Zones
      additionalProperties: false
      type: object
      required:
      - zones
      title: ZoneSet
    Problem:
      additionalProperties: true
      properties:
        type:
          default: about:blank
          title: Type
          type: string
        title:
          title: Title
          type: string
        status:
          title: Status
          type: integer
        detail:
          title: Detail
          type: string
      required:
      - title
      - status
      - detail
      title: Problem
      type: object
  securitySchemes:
    HTTPBearer:
      type: http
      scheme: bearer
