# The glossary, by English term. The page keeps this order: Latin letters, then by kana reading.
accumulated local effects (ALE):
  term: ALE（累積局所効果）
  meaning: 各値の近くにある行だけを少し動かし、予測の変化を積み上げて求めた効果。
AUC:
  term: AUC
  meaning: ROC 曲線の下の面積。正例と負例を無作為に 1 件ずつ選んだとき、正例の予測値のほうが高くなる確率です。1 なら完璧、0.5 なら当てずっぽうです。
Brier score:
  term: Brier スコア
  meaning: 予測確率の平均二乗誤差。小さいほどよい指標です。
Friedman's H:
  term: Friedman の H 統計量
  meaning: 相互作用の指標。2 つの特徴量を合わせた効果のうち、単独の効果の和では説明できない割合です。
lasso:
  term: Lasso
  meaning: あまり役に立たない重みを、ペナルティでちょうどゼロにする線形モデル。
LIME:
  term: LIME
  meaning: 注目する行の周辺の予測を単純なモデルで近似し、1 件の予測を説明する手法。
out-of-bag:
  term: out-of-bag
  meaning: 学習データのうち、フォレストのある木が使わなかった行。
p-value:
  term: p 値
  meaning: 真の重みがゼロだと仮定したとき、偶然だけでこれほどゼロから離れた重みが得られる確率。「効果がない確率」ではありません。
R²:
  term: R²（決定係数）
  meaning: 目的変数の分散のうち、モデルで説明できる割合。完璧な予測なら 1、常に平均値を答えるなら 0、それより悪ければ負になります。
RMSE:
  term: RMSE（二乗平均平方根誤差）
  meaning: 予測誤差の典型的な大きさ。単位は目的変数と同じです。
SHAP:
  term: SHAP
  meaning: 1 件の予測を特徴量に配分する手法。特徴量を加える順序をすべて考えて平均します。
t statistic:
  term: t 統計量
  meaning: 重みをその標準誤差で割った値。
generalised additive model (GAM):
  term: 一般化加法モデル（GAM）
  meaning: 特徴量ごとに曲線を 1 本ずつ当てはめ、それらを足し合わせるモデル。
odds:
  term: オッズ
  meaning: 起こる確率を、起こらない確率で割った値。確率 0.75 はオッズ 3 です。
odds ratio:
  term: オッズ比
  meaning: 1 単位増えるとオッズが何倍になるか。確率の倍率ではありません。
weight:
  term: 重み（回帰係数）
  meaning: 特徴量が 1 単位増えたときの、線形モデルの出力の変化。
interpretability:
  term: 解釈可能性
  meaning: モデルがなぜその予測をするのかを、人がどこまで理解できるかの度合い。
interpretable model:
  term: 解釈可能なモデル
  meaning: 重みや規則をそのまま読めるモデル。
extrapolation:
  term: 外挿
  meaning: 学習データからかけ離れた行をモデルに予測させること。
overfitting:
  term: 過学習
  meaning: 新しいデータには当てはまらない、学習データの偶然まで覚えてしまうこと。
training rows:
  term: 学習データ
  meaning: モデルの学習に使う行。
learning rate:
  term: 学習率
  meaning: 勾配ブースティングで、新しい木による修正を反映する割合。小さいほど多くの木が必要です。
categorical feature:
  term: カテゴリカル特徴量
  meaning: 季節のように、値がラベルの特徴量。個々のラベルを水準と呼びます。
row, instance:
  term: 行、インスタンス
  meaning: 乗客 1 人や 1 日分など、表の中の 1 件。
local:
  term: 局所的
  meaning: 1 件の予測に関すること。
grid:
  term: グリッド
  meaning: 特徴量に順に代入する値の並び。
decision tree:
  term: 決定木
  meaning: 条件分岐を重ねて予測するモデル。
decision rule:
  term: 決定規則
  meaning: 1 つの終端ノードに至るまでの条件。
decision path:
  term: 決定パス
  meaning: 1 つの行が、根から終端ノードまでにたどる分岐の並び。
cross-validation:
  term: 交差検証
  meaning: 行をいくつかの組（フォールド）に分け、それぞれを残りの組で学習したモデルで評価すること。
gradient boosting:
  term: 勾配ブースティング
  meaning: それまでの木が残した誤差を次の木で補いながら、小さな木を多数足し合わせる手法。LightGBM、XGBoost、CatBoost がその代表です。
individual conditional expectation (ICE):
  term: 個別条件付き期待値（ICE）
  meaning: 特徴量を動かしたときの 1 行ごとの予測の曲線。その平均が PDP です。
recall:
  term: 再現率
  meaning: 実際の正例のうち、モデルが見つけられた割合。
surrogate model:
  term: サロゲートモデル
  meaning: 複雑なモデルの予測をまねるように学習した単純なモデル。
reference category:
  term: 参照カテゴリ
  meaning: ほかのカテゴリの重みを測る基準となるカテゴリ。
threshold:
  term: 閾値
  meaning: 分割の境目となる値。
leaf:
  term: 終端ノード
  meaning: 予測値を持つ、木の末端。
permutation importance (PFI):
  term: 順列重要度（Permutation Feature Importance、PFI）
  meaning: 特徴量の値を行の間でシャッフルしたときのスコアの低下。
confidence interval:
  term: 信頼区間
  meaning: 標本を何度も取り直したとき、決めた割合で真の値を含むように作った区間。
accuracy:
  term: 正解率
  meaning: クラスを正しく予測できた行の割合。
intercept:
  term: 切片
  meaning: 量的特徴量がすべてゼロで、カテゴリがすべて参照カテゴリのときの、線形モデルの出力。
linear regression:
  term: 線形回帰
  meaning: 特徴量の重み付き和を予測値とするモデル。
early stopping:
  term: 早期終了
  meaning: 検証データのスコアが改善しなくなった時点で、木の追加をやめること。
interaction:
  term: 相互作用
  meaning: ある特徴量の効果が、別の特徴量の値によって変わること。
global:
  term: 大域的
  meaning: 多くの行にわたる、モデル全体の振る舞いに関すること。
log-odds:
  term: 対数オッズ
  meaning: オッズの対数 log(p / (1 − p))。確率 p を数直線全体に引き伸ばした値で、0 は五分五分、2.2 は約 90% に当たります。
log loss:
  term: 対数損失
  meaning: 予測確率の誤差の指標で、自信を持って外すほど大きくなります。小さいほどよい指標です。
multicollinearity:
  term: 多重共線性
  meaning: ある特徴量がほかの特徴量からほぼ決まり、重みが不安定になること。
monotone:
  term: 単調
  meaning: 特徴量が増えるにつれて、上がる一方か下がる一方であること。
centred ICE:
  term: 中心化 ICE
  meaning: 形を比べやすいように、始点をゼロにそろえた ICE 曲線。
held-out rows:
  term: テストデータ
  meaning: 学習には使わず、評価のために取り分けておく行。
contour:
  term: 等高線
  meaning: 地形図のように、予測が等しい点を結んだ線。
feature:
  term: 特徴量
  meaning: モデルに入力する列。
feature importance:
  term: 特徴量重要度
  meaning: モデルがその特徴量にどれだけ頼っているか。効果の向きはわかりません。
feature effect:
  term: 特徴量の効果
  meaning: 特徴量に応じて予測がどう変わるか。
percentile:
  term: パーセンタイル
  meaning: 決めた割合の行がそれを下回る値。5 パーセンタイルを下回る行は全体の 5% です。
pipeline:
  term: パイプライン
  meaning: 前処理とモデルをつなぎ、ひとまとまりで学習と予測ができるようにしたもの。
standard error:
  term: 標準誤差
  meaning: 標本を取り直したときの推定値のばらつき。データの標準偏差とは別物です。
standard deviation:
  term: 標準偏差
  meaning: 列の値が、平均から典型的にどれだけ離れているかを表す量。
impurity:
  term: 不純度
  meaning: 木のノードの中で、目的変数がどれだけ混ざっているか。
partial dependence plot (PDP):
  term: 部分依存プロット（PDP）
  meaning: すべての行で特徴量を順に同じ値へ書き換え、予測の平均を描いた図。
split:
  term: 分割
  meaning: 木の中で、行を 2 つに分ける条件。
variance:
  term: 分散
  meaning: 値のばらつきの大きさ。平均との差を二乗して平均したものです。
mean decrease in impurity:
  term: 平均不純度減少
  meaning: その特徴量による分割が、学習データ上で減らした不純度。
penalty:
  term: ペナルティ（正則化）
  meaning: 学習の際に大きな重みに課すコスト。重みをゼロに引き寄せます。
target:
  term: 目的変数
  meaning: モデルが予測する列。
model-agnostic:
  term: モデル非依存
  meaning: 予測だけを使うため、どんなモデルにも適用できること。
seed:
  term: 乱数シード
  meaning: 乱数の出方を固定し、結果を再現できるようにする数。scikit-learn では random_state で指定します。
random forest:
  term: ランダムフォレスト
  meaning: 無作為に抽出した行で学習した、多数の木の平均。
resampling:
  term: リサンプリング（ブートストラップ）
  meaning: 元の行から同じ数の行を復元抽出すること。何度も選ばれる行も、一度も選ばれない行もあります。
numerical feature:
  term: 量的特徴量
  meaning: 気温のように、値が数量の特徴量。
logistic regression:
  term: ロジスティック回帰
  meaning: 特徴量の重み付き和を対数オッズとする分類モデル。
