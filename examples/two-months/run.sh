#!/bin/sh
# Two months of cleansing. Run it in an empty folder, where it leaves the index and the results.
set -eu
here=$(dirname "$0")

# January: group the customers, match the orders, and write down what is in doubt.
akin index create customers --reference "$here/customers-january.csv" --data-dir data \
  --key id --on name,phone,address --entities --keep newest:updated
akin lookup "$here/orders-january.csv" --index customers --data-dir data --keep-reviews \
  -o matched-january.csv
akin review customers --data-dir data -o queue-january.csv

# Someone fills in _Decision, and hands the queue back.
akin decide customers "$here/answers-january.csv" --data-dir data --who mina
akin entities customers --data-dir data -o entities-january.csv

# February: the new export is applied as a difference. The ids stay, and so do the answers.
akin index sync customers --reference "$here/customers-february.csv" --data-dir data
akin lookup "$here/orders-february.csv" --index customers --data-dir data --keep-reviews \
  -o matched-february.csv
akin review customers --data-dir data -o queue-february.csv
akin entities customers --data-dir data -o entities-february.csv
akin entities customers --data-dir data --merge -o merged-february.csv
