# For a script that draws this language without interp_lib.
font: Noto Sans CJK SC

# What figures call the columns, text levels and classes of each `load_<name>()`.
# Keep them short enough for an axis. A unit goes last, in brackets.
data_sets:
  bike:
    columns:
      season: 季节
      holiday: 节假日
      workingday: 工作日
      weather: 天气
      temp: 气温（°C）
      hum: 湿度（%）
      windspeed: 风速（km/h）
      days_since_2011: 距首日天数
    levels:
      season:
        winter: 冬
        spring: 春
        summer: 夏
        fall: 秋
      holiday:
        "no": 否
        "yes": 是
      workingday:
        "no": 否
        "yes": 是
      weather:
        good: 晴好
        misty: 薄雾
        rain or snow: 雨雪
  california:
    columns:
      MedInc: 收入中位数（万美元）
      HouseAge: 房龄（年）
      AveRooms: 户均房间数
      AveBedrms: 户均卧室数
      Population: 居民人数
      AveOccup: 户均人数（人）
      Latitude: 纬度
      Longitude: 经度
  titanic:
    columns:
      Pclass: 舱位等级
      Sex: 性别
      Age: 年龄（岁）
      SibSp: 兄弟姐妹和配偶数
      Parch: 父母和子女数
      Fare: 票价（英镑）
      Embarked: 登船港口
    levels:
      Sex:
        female: 女
        male: 男
      Embarked:
        Cherbourg: 瑟堡
        Queenstown: 皇后镇
        Southampton: 南安普敦
    classes:
      0: 遇难
      1: 生还
      died: 遇难
      survived: 生还
  iris:
    columns:
      sepal length: 花萼长度（cm）
      sepal width: 花萼宽度（cm）
      petal length: 花瓣长度（cm）
      petal width: 花瓣宽度（cm）
    classes:
      setosa: 山鸢尾
      versicolor: 变色鸢尾
      virginica: 维吉尼亚鸢尾
  rent:
    columns:
      bathrooms: 卫生间数
      bedrooms: 卧室数
      price: 月租金（美元）
      longitude: 经度
      latitude: 纬度
    classes:
      low: 低
      medium: 中
      high: 高
  diabetes:
    columns:
      age: 年龄（岁）
      sex: 性别
      bmi: 体重指数
      bp: 平均血压
      s1: 总胆固醇
      s2: 低密度脂蛋白
      s3: 高密度脂蛋白
      s4: 总胆固醇/HDL
      s5: 甘油三酯的对数
      s6: 血糖
  wine:
    columns:
      alcohol: 酒精度
      malic_acid: 苹果酸
      ash: 灰分
      alcalinity_of_ash: 灰分碱度
      magnesium: 镁
      total_phenols: 总酚
      flavanoids: 类黄酮
      nonflavanoid_phenols: 非类黄酮酚
      proanthocyanins: 原花青素
      color_intensity: 颜色强度
      hue: 色调
      od280/od315_of_diluted_wines: 吸光度比
      proline: 脯氨酸
