"Include the hidden rows": "包含隐藏的行"
"Leave the hidden rows out": "不包含隐藏的行"
"Ask if there are any": "如有则询问"
