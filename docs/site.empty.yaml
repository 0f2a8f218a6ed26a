# The least that "bursar init" needs. Staff build the rest in the browser.
# The currency and the time zone cannot be changed afterwards.
currency: CNY
time_zone: Asia/Shanghai
institutions:
  - code: EX1
    name: 示例第一监狱
bank_accounts: []
accounts: []
