"In capitals": "金额（大写）"
