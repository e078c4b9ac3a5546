allow: ['*']
