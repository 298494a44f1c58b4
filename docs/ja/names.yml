# For a script that draws this language without interp_lib.
font: Noto Sans CJK JP

# What figures call the columns, text levels and classes of each `load_<name>()`.
# Keep them short enough for an axis. A unit goes last, in brackets.
data_sets:
  bike:
    columns:
      season: 季節
      holiday: 祝日
      workingday: 平日
      weather: 天気
      temp: 気温（°C）
      hum: 湿度（%）
      windspeed: 風速（km/h）
      days_since_2011: 経過日数
    levels:
      season:
        winter: 冬
        spring: 春
        summer: 夏
        fall: 秋
      holiday:
        "no": いいえ
        "yes": はい
      workingday:
        "no": いいえ
        "yes": はい
      weather:
        good: 晴れ
        misty: 霧
        rain or snow: 雨・雪
  california:
    columns:
      MedInc: 所得の中央値（万ドル）
      HouseAge: 築年数（年）
      AveRooms: 平均部屋数
      AveBedrms: 平均寝室数
      Population: 人口
      AveOccup: 平均世帯人数
      Latitude: 緯度
      Longitude: 経度
  titanic:
    columns:
      Pclass: 客室等級
      Sex: 性別
      Age: 年齢（歳）
      SibSp: 兄弟姉妹・配偶者の数
      Parch: 親・子の数
      Fare: 運賃（ポンド）
      Embarked: 乗船港
    levels:
      Sex:
        female: 女性
        male: 男性
      Embarked:
        Cherbourg: シェルブール
        Queenstown: クインズタウン
        Southampton: サウサンプトン
    classes:
      0: 死亡
      1: 生存
      died: 死亡
      survived: 生存
  iris:
    columns:
      sepal length: がく片の長さ（cm）
      sepal width: がく片の幅（cm）
      petal length: 花弁の長さ（cm）
      petal width: 花弁の幅（cm）
    classes:
      setosa: セトサ
      versicolor: バーシカラー
      virginica: バージニカ
  rent:
    columns:
      bathrooms: 浴室の数
      bedrooms: 寝室の数
      price: 家賃（ドル）
      longitude: 経度
      latitude: 緯度
    classes:
      low: 低
      medium: 中
      high: 高
  diabetes:
    columns:
      age: 年齢（歳）
      sex: 性別
      bmi: BMI
      bp: 平均血圧
      s1: 総コレステロール
      s2: LDL
      s3: HDL
      s4: 総コレステロール/HDL
      s5: 中性脂肪の対数
      s6: 血糖値
  wine:
    columns:
      alcohol: アルコール
      malic_acid: リンゴ酸
      ash: 灰分
      alcalinity_of_ash: 灰分のアルカリ度
      magnesium: マグネシウム
      total_phenols: 総フェノール
      flavanoids: フラボノイド
      nonflavanoid_phenols: 非フラボノイドフェノール
      proanthocyanins: プロアントシアニジン
      color_intensity: 色の濃さ
      hue: 色相
      od280/od315_of_diluted_wines: 吸光度比
      proline: プロリン
