- {name: the present, types: {datetime: string, timestamp: integer}}
- name: another zone and format
  settings: {timezone: Europe/Berlin, format: 'D j M \a\t H:i'}
  inputs: {datetime: "2024-07-01T10:00:00Z"}
  outputs: {datetime: "Mon 1 Jul at 12:00", iso: "2024-07-01T12:00:00+02:00", timestamp: 1719828000}
- name: a date without a zone is in the node's
  settings: {operation: timestamp, timezone: "+01:00"}
  inputs: {datetime: "1970-01-01 02:00"}
  outputs: {datetime: "3600"}
- {name: a number is seconds, settings: {operation: iso}, inputs: {datetime: 0}, outputs: {datetime: "1970-01-01T00:00:00+00:00"}}
- {name: unix reads text as seconds, settings: {operation: unix}, inputs: {datetime: "86400"}, outputs: {datetime: "1970-01-02 00:00:00"}}
- {name: milliseconds, inputs: {datetime: 1719828000000}, error: {code: invalid_parameter, message: milliseconds}}
- {name: no date, inputs: {datetime: soonish}, error: {code: invalid_parameter, message: soonish}}
- {name: no zone, settings: {timezone: Mars/Base}, error: {code: R6_CONFIG_INVALID, message: Mars/Base}}
