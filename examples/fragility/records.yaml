# Eight synthetic records, which are the columns of one file. A real study takes real ones.
kind: records
format: 1
records:
  - { name: noise 1, x: { record: synthetic.csv, channel: noise1 } }
  - { name: noise 2, x: { record: synthetic.csv, channel: noise2 } }
  - { name: noise 3, x: { record: synthetic.csv, channel: noise3 } }
  - { name: noise 4, x: { record: synthetic.csv, channel: noise4 } }
  - { name: noise 5, x: { record: synthetic.csv, channel: noise5 } }
  - { name: noise 6, x: { record: synthetic.csv, channel: noise6 } }
  - { name: noise 7, x: { record: synthetic.csv, channel: noise7 } }
  - { name: noise 8, x: { record: synthetic.csv, channel: noise8 } }
