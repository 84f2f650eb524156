# Cleanses free-text addresses against a file in the layout of Korea's official road-name address
# database. The places are invented. An address may be typed by its road or by its lot, and either
# way clean.csv gets both standard forms, the postcode, and the block, floor and flat as typed.
read: customers.csv
steps:
  - lookup:
      reference: road-names.csv
      columns:
        - address: 시도+시군구+도로명+지하여부+건물본번+건물부번|시도+시군구+읍면동+리+산여부+지번본번+지번부번
      detail: true
  - split:
      - when: "_Verdict = 'match'"
        steps:
          - derive:
              # Sejong has no districts.
              region: trim(ref_시도 || ' ' || ref_시군구)
              # In the country, a road address names the town, and a lot address the village too.
              town: CASE WHEN ref_리 <> '' THEN ' ' || ref_읍면동 ELSE '' END
          - select:
              - id
              - name
              - road_address: >-
                  region || town || ' ' || ref_도로명 || ' '
                  || CASE WHEN ref_지하여부 = 1 THEN '지하 ' ELSE '' END
                  || ref_건물본번 || CASE WHEN ref_건물부번 > 0 THEN '-' || ref_건물부번 ELSE '' END
              - lot_address: >-
                  region || ' ' || trim(ref_읍면동 || ' ' || ref_리) || ' '
                  || CASE WHEN ref_산여부 = 1 THEN '산 ' ELSE '' END
                  || ref_지번본번 || CASE WHEN ref_지번부번 > 0 THEN '-' || ref_지번부번 ELSE '' END
              - postcode: ref_우편번호
              - detail: _Detail_address
          - write: clean.csv
      - steps:
          - select: [id, name, address]
          - write: review.csv
