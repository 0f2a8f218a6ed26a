institutions:
  - { code: T01, name: 示例监狱 }
bank_accounts:
  - { number: "9000000001", institution: T01, opening_date: 2020-01-31, opening_balance: "1000.00" }
settings:
  review_over: "50.00"
accounts:
  - { number: "3301000001", name: 张三, bank_account: "9000000001", personal: "600.00", labour: "300.00", frozen: "100.00" }
